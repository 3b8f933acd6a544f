//! Writing videos, by piping their frames to `ffmpeg`.

use std::ffi::OsString;
use std::io::{self, Read, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::thread::{self, JoinHandle};

use glam::UVec2;

use super::{Draft, Picture};
use crate::scene::TICKS_PER_SECOND;
use crate::{Error, Result};

/// Converts with the BT.709 matrix and says so in the stream. By itself `ffmpeg` would use BT.601, which players do not
/// expect of a large video. The values keep their sRGB curve, and are tagged with it.
const COLOR_OPTIONS: &str = "\
    -vf scale=out_color_matrix=bt709:out_range=tv:flags=bilinear+accurate_rnd,format=yuv420p,\
    setparams=range=tv:colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1 \
    -color_range tv -colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1";
/// How many lines of what `ffmpeg` says go into an error. The cause comes first, and its consequences follow.
const LINES_OF_COMPLAINT: usize = 3;

/// A kind of video file, which decides the codec.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Container {
    /// H.264 in MP4.
    Mp4,
    /// VP9 in WebM.
    Webm,
}

impl Container {
    fn encoder(self) -> &'static str {
        match self {
            Self::Mp4 => "libx264",
            Self::Webm => "libvpx-vp9",
        }
    }

    /// Small balls need a high quality. The fast presets keep it, and cost only size.
    fn options(self) -> &'static str {
        match self {
            Self::Mp4 => "-preset veryfast -crf 18 -movflags +faststart -f mp4",
            Self::Webm => "-deadline realtime -cpu-used 6 -row-mt 1 -crf 24 -b:v 0 -f webm",
        }
    }

    /// The size of the frames in a video that should have `wanted` pixels. H.264 as players know it has even sides.
    pub fn frame_size(self, wanted: UVec2) -> UVec2 {
        if self == Self::Mp4 { wanted.map(|side| side.next_multiple_of(2)) } else { wanted }
    }

    /// Checks that `ffmpeg` is installed, with the encoder that the file at `path` needs.
    pub fn check_encoder(self, path: &Path) -> Result<()> {
        let lack = |problem: String| Err(Error::Unavailable(format!("{}: {problem}", path.display())));
        let encoder = self.encoder();
        match ffmpeg().arg("-encoders").output() {
            Err(error) => lack(cannot_start(&error)),
            Ok(list) if !list.status.success() => lack(failure(list.status, &list.stderr)),
            Ok(list) if String::from_utf8_lossy(&list.stdout).split_whitespace().any(|word| word == encoder) => Ok(()),
            Ok(_) => lack(format!("this ffmpeg has no {encoder} encoder; install a full build, or use another format")),
        }
    }
}

/// A command that prints only errors. It has a process group of its own, because Ctrl+C goes to a whole group, and
/// `ffmpeg` must stay for the last frames.
fn ffmpeg() -> Command {
    let mut command = Command::new("ffmpeg");
    command.args(["-nostdin", "-hide_banner", "-loglevel", "error"]);
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    #[cfg(windows)]
    {
        const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
        std::os::windows::process::CommandExt::creation_flags(&mut command, CREATE_NEW_PROCESS_GROUP);
    }
    command
}

fn cannot_start(error: &io::Error) -> String {
    match error.kind() {
        io::ErrorKind::NotFound => {
            "a video needs ffmpeg, which is not on the PATH; install it from your packages or from ffmpeg.org".into()
        }
        _ => format!("cannot start ffmpeg: {error}"),
    }
}

fn failure(status: std::process::ExitStatus, complaint: &[u8]) -> String {
    let complaint = String::from_utf8_lossy(complaint);
    let lines: Vec<_> = complaint.lines().take(LINES_OF_COMPLAINT).collect();
    format!("ffmpeg failed ({status}){}{}", if lines.is_empty() { "" } else { ": " }, lines.join("; "))
}

/// A running `ffmpeg`, which is killed if it is dropped.
struct Process {
    child: Child,
    /// Reads its standard error all along, since it would stop if that pipe were full.
    listener: Option<JoinHandle<Vec<u8>>>,
}

impl Process {
    fn start(command: &mut Command) -> io::Result<Self> {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped()).spawn()?;
        let listener = child.stderr.take().map(|mut pipe| {
            thread::spawn(move || {
                let mut complaint = Vec::new();
                _ = pipe.read_to_end(&mut complaint);
                complaint
            })
        });
        Ok(Self { child, listener })
    }

    fn feed(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.child.stdin.as_mut().ok_or(io::ErrorKind::BrokenPipe)?.write_all(bytes)
    }

    /// Closes its input and waits for it to end.
    fn finish(&mut self) -> Result<(), String> {
        let status = self.child.wait().map_err(|error| format!("cannot wait for ffmpeg: {error}"))?;
        let complaint = self.listener.take().and_then(|listener| listener.join().ok()).unwrap_or_default();
        status.success().ok_or_else(|| failure(status, &complaint))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

/// A video that is written frame by frame, with a tick for each frame.
pub struct Video {
    /// It is dropped first, so that nothing has the draft open when that is deleted.
    ffmpeg: Process,
    draft: Draft,
}

impl Video {
    /// Starts a video whose frames have `size` pixels, which must be a [`Container::frame_size`].
    pub fn start(draft: Draft, container: Container, size: UVec2) -> Result<Self> {
        // With this prefix, nothing in a path can be taken for an option or a protocol. `ffmpeg` writes the file
        // itself, because it must go back to put in the index.
        let mut file = OsString::from("file:");
        file.push(draft.lend()?);
        let (encoder, options) = (container.encoder(), container.options());
        // Without `-xerror`, some versions report success although the disk filled up at the end.
        let arguments = format!(
            "-xerror -f rawvideo -pixel_format rgb24 -video_size {}x{} -framerate {TICKS_PER_SECOND} -i pipe:0 \
             {COLOR_OPTIONS} -c:v {encoder} {options} -y",
            size.x, size.y
        );
        let ffmpeg = Process::start(ffmpeg().args(arguments.split_whitespace()).arg(file));
        Ok(Self { ffmpeg: ffmpeg.map_err(|error| draft.cannot_write(cannot_start(&error)))?, draft })
    }

    /// Adds a frame. It blocks while the encoder is behind.
    pub fn add(&mut self, picture: &Picture) -> Result<()> {
        self.ffmpeg.feed(picture.pixels.as_flattened()).map_err(|error| {
            let cause = self.ffmpeg.finish().err().unwrap_or_else(|| format!("ffmpeg ended early: {error}"));
            self.draft.cannot_write(cause)
        })
    }

    /// Waits for the encoder to finish the file. The caller commits the draft.
    pub fn finish(mut self) -> Result<Draft> {
        self.ffmpeg.finish().map_err(|cause| self.draft.cannot_write(cause))?;
        Ok(self.draft)
    }
}
