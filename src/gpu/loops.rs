//! Loop rotation for Mesa's software driver.
//!
//! That driver runs a loop's body once more after the last invocation has left, with every lane masked off. Our loops
//! are short and nested, so that costs a quarter of a tick. The driver does skip an `if` that no lane takes, so nothing
//! is wasted on a loop that is entered through an `if` and tests its condition at the bottom.

/// Rewrites each `for` and `while` loop to be entered through an `if` and tested at the bottom. The source must have no
/// comments. Lines keep their numbers.
pub fn rotate_loops(wgsl: &str) -> String {
    let mut rotated = String::new();
    // For each open block, what follows its closing brace.
    let mut tails = Vec::new();
    for piece in wgsl.split_inclusive(['{', '}']) {
        if let Some((before, [start, condition, step])) = piece.strip_suffix(" {").and_then(loop_head) {
            // The body keeps a block of its own, so that its names cannot hide those in the condition.
            rotated += &format!("{before} {{ {start}; if {condition} {{ loop {{ {{");
            tails.push(format!(" continuing {{ {step}; break if !({condition}); }} }} }} }}").replace('\n', " "));
        } else {
            rotated += piece;
            if piece.ends_with('{') {
                tails.push(String::new());
            } else if piece.ends_with('}') {
                rotated += &tails.pop().unwrap_or_default();
            }
        }
    }
    rotated
}

/// If `code` ends in the head of a loop, returns the code before it, and the loop's start, condition and step.
fn loop_head(code: &str) -> Option<(&str, [&str; 3])> {
    if let Some((before, condition)) = code.rsplit_once(" while ") {
        return Some((before, ["", condition, ""]));
    }
    let (before, head) = code.strip_suffix(')')?.rsplit_once(" for (")?;
    Some((before, head.split(';').collect::<Vec<_>>().try_into().ok()?))
}

#[cfg(test)]
mod tests {
    use super::rotate_loops;

    fn words(text: &str) -> Vec<&str> {
        text.split_whitespace().collect()
    }

    #[test]
    fn nested_loops_test_their_conditions_on_entry_and_at_the_bottom() {
        let wgsl = "fn f() {\n for (var i = 0; i < n(); i++) {\n while a {\n if b { c(); } } } }";
        let rotated = "fn f() { { var i = 0; if i < n() { loop { {
            { ; if a { loop { { if b { c(); } } continuing { ; break if !(a); } } } }
            } continuing { i++; break if !( i < n()); } } } } }";
        assert_eq!(words(&rotate_loops(wgsl)), words(rotated));
        assert_eq!(rotate_loops(wgsl).lines().count(), wgsl.lines().count());
    }
}
