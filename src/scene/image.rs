//! Decoding PNG and JPEG.

use std::fmt::Display;
use std::io::Cursor;

use glam::UVec2;
use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader};

use crate::{Error, Result};

/// The most pixels in an image. They take 256 MiB, which a tiny file can ask for.
const MAX_PIXELS: u64 = 8192 * 8192;

/// An sRGB image that may be partly transparent. It has at least one pixel.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Image {
    /// Width and height.
    pub size: UVec2,
    /// Red, green, blue and alpha, not premultiplied, row by row from the top.
    pub pixels: Vec<[u8; 4]>,
}

impl Image {
    /// Decodes a PNG or a JPEG of up to 8192² pixels, and turns it upright as its EXIF data says. Errors start with
    /// `name`.
    pub fn decode(name: impl Display, bytes: &[u8]) -> Result<Self> {
        let mut decoder = decoder_for(&name, bytes)?;
        let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
        let mut image = DynamicImage::from_decoder(decoder).map_err(|error| damaged(&name, error))?;
        image.apply_orientation(orientation);
        let image = image.into_rgba8();
        Ok(Self { size: image.dimensions().into(), pixels: image.as_raw().as_chunks().0.to_vec() })
    }

    /// The size that the file's header gives, which is before the image is turned upright.
    pub(crate) fn stored_size(name: impl Display, bytes: &[u8]) -> Result<UVec2> {
        decoder_for(&name, bytes).map(|decoder| decoder.dimensions().into())
    }

    /// The pixel in column `x` of row `y`.
    pub fn pixel(&self, x: u32, y: u32) -> [u8; 4] {
        self.pixels[y as usize * self.size.x as usize + x as usize]
    }
}

fn damaged(name: &dyn Display, cause: impl Display) -> Error {
    Error::at(name, format_args!("the picture is damaged: {}", cause.to_string().trim_end()))
}

/// Reads and checks the header.
fn decoder_for<'a>(name: &dyn Display, bytes: &'a [u8]) -> Result<impl ImageDecoder + use<'a>> {
    let Ok(format @ (ImageFormat::Png | ImageFormat::Jpeg)) = image::guess_format(bytes) else {
        return Err(Error::at(name, "it is not a PNG or a JPEG; convert it to one"));
    };
    let reader = ImageReader::with_format(Cursor::new(bytes), format);
    let decoder = reader.into_decoder().map_err(|error| damaged(name, error))?;
    let (width, height) = decoder.dimensions();
    if !(1..=MAX_PIXELS).contains(&(u64::from(width) * u64::from(height))) {
        return Err(Error::at(name, format_args!("it has {width}x{height} pixels; scale it down to fit 8192x8192")));
    } else if format == ImageFormat::Jpeg && is_cut_short(bytes) {
        return Err(damaged(name, "the file is cut short"));
    }
    Ok(decoder)
}

/// Whether a JPEG lacks the marker that ends it. The decoder would fill in the missing part without a word.
fn is_cut_short(jpeg: &[u8]) -> bool {
    const START_OF_SCAN: u8 = 0xda;
    const END_OF_IMAGE: [u8; 2] = [0xff, 0xd9];
    // The segments before the first scan are skipped, because one may hold a thumbnail with an end of its own.
    let mut rest = &jpeg[2..];
    while let [0xff, marker, high, low, ..] = *rest
        && (0xc0..0xff).contains(&marker)
        && marker != START_OF_SCAN
    {
        rest = rest.get(2 + usize::from(u16::from_be_bytes([high, low]))..).unwrap_or_default();
    }
    !rest.array_windows().any(|pair| *pair == END_OF_IMAGE)
}

#[cfg(all(test, feature = "files"))]
mod tests {
    use image::codecs::jpeg::JpegEncoder;
    use image::{ExtendedColorType, ImageEncoder};

    use super::*;

    /// A JPEG of 32x16 pixels whose left half is white, with this EXIF orientation.
    fn jpeg(orientation: u8) -> Vec<u8> {
        // A big-endian TIFF with one tag. It ends in the marker that would end a thumbnail.
        let exif = [b"MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0", &[orientation][..], b"\0\0\0\0\0\0\xff\xd9"];
        let pixels: Vec<u8> = (0..32 * 16).map(|index| if index % 32 < 16 { 255 } else { 0 }).collect();
        let mut bytes = Vec::new();
        let mut encoder = JpegEncoder::new(&mut bytes);
        encoder.set_exif_metadata(exif.concat()).unwrap();
        encoder.write_image(&pixels, 32, 16, ExtendedColorType::L8).unwrap();
        bytes
    }

    /// A PNG of this size, which holds as many of its grey and alpha values as are given.
    fn png(width: u32, height: u32, values: &[u8]) -> Vec<u8> {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, width, height);
        encoder.set_color(png::ColorType::GrayscaleAlpha);
        let mut writer = encoder.write_header().unwrap();
        writer.write_image_data(values).or_else(|_| writer.write_chunk(png::chunk::IDAT, values)).unwrap();
        drop(writer);
        bytes
    }

    #[test]
    fn a_photograph_is_turned_upright() {
        for (orientation, size, white, black) in [(1, [32, 16], [4, 4], [28, 4]), (8, [16, 32], [4, 28], [4, 4])] {
            let image = Image::decode("a.jpg", &jpeg(orientation)).unwrap();
            assert_eq!(image.size.to_array(), size);
            assert_eq!([white, black].map(|[x, y]| image.pixel(x, y)), [[255; 4], [0, 0, 0, 255]]);
        }
    }

    #[test]
    fn grey_and_alpha_become_four_channels() {
        let image = Image::decode("a.png", &png(2, 1, &[10, 255, 200, 40])).unwrap();
        assert_eq!(image.pixels, [[10, 10, 10, 255], [200, 200, 200, 40]]);
    }

    #[test]
    fn a_file_that_is_cut_anywhere_in_its_pixels_is_refused() {
        // A PNG's last 20 bytes are checksums and its end, and hold no pixels.
        for (whole, spare) in [(jpeg(1), 0), (png(2, 1, &[10, 255, 200, 40]), 20)] {
            for length in 0..whole.len() - spare {
                let error = Image::decode("cut", &whole[..length]).unwrap_err().to_string();
                assert!(error.starts_with("cut: ") && (length < 8 || error.contains("damaged")), "{length}: {error}");
            }
        }
    }

    #[test]
    fn a_huge_picture_is_refused_before_it_is_decoded() {
        let error = Image::decode("big.png", &png(60_000, 50_000, &[0; 8])).unwrap_err().to_string();
        assert!(error.contains("big.png: it has 60000x50000 pixels"), "{error}");
    }
}
