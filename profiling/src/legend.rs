//! Paints a debug view's legend on its picture.

use ab_glyph::{Font, FontRef, ScaleFont, point};
use fast_srgb8::f32_to_srgb8;
use image::imageops::replace;
use image::{Rgb, RgbImage};
use pelage::DebugView;

/// In pixels.
const SWATCH: u32 = 36;
const ROW: u32 = 18;
const MARGIN: u32 = 8;

/// In the bottom left corner.
pub fn paint(picture: &mut RgbImage, view: DebugView) {
    let stops = view.legend();
    let mut panel =
        RgbImage::from_pixel(SWATCH * stops.len() as u32 + 2 * MARGIN, 3 * ROW + MARGIN, Rgb([48; 3]));
    write(&mut panel, view.unit(), MARGIN, 0);
    for (column, (value, color)) in (0..).zip(stops) {
        let left = MARGIN + column * SWATCH;
        let swatch = RgbImage::from_pixel(SWATCH, ROW, Rgb(color.map(f32_to_srgb8)));
        replace(&mut panel, &swatch, left.into(), (ROW + MARGIN / 2).into());
        let more = if column as usize + 1 == stops.len() { "+" } else { "" };
        write(&mut panel, &format!("{value}{more}"), left, 2 * ROW + MARGIN / 2);
    }
    replace(picture, &panel, 0, i64::from(picture.height()) - i64::from(panel.height()));
}

fn write(panel: &mut RgbImage, text: &str, left: u32, top: u32) {
    let font = FontRef::try_from_slice(epaint_default_fonts::HACK_REGULAR)
        .expect("egui's own font")
        .into_scaled(14.0);
    let mut pen = point(left as f32, (top + ROW - 4) as f32);
    for letter in text.chars().map(|letter| font.glyph_id(letter)) {
        if let Some(outline) = font.font.outline_glyph(letter.with_scale_and_position(font.scale, pen)) {
            let corner = outline.px_bounds().min;
            outline.draw(|x, y, ink| {
                if let Some(pixel) = panel.get_pixel_mut_checked(corner.x as u32 + x, corner.y as u32 + y) {
                    pixel.0 = pixel.0.map(|paper| paper.max((255.0 * ink) as u8));
                }
            });
        }
        pen.x += font.h_advance(letter);
    }
}
