//! Images that show more than a mesh's vertices can.

use std::sync::Arc;

use image::RgbaImage;

/// The images of some of a model's parts. All are square, of [`Self::SIDE`], and encoded as sRGB.
#[derive(Clone, Debug, Default)]
pub(crate) struct Material {
    pub color: Option<Arc<RgbaImage>>,
    /// In tangent space, with green towards lesser V.
    pub normal: Option<Arc<RgbaImage>>,
    /// The colour's alpha under which there is a hole, or 0. Without a colour, all is hole.
    pub cutoff: f32,
    pub wrap: [Wrap; 2],
}

impl Material {
    pub const SIDE: u32 = 1024;
}

/// What lies past an image's edge. The shader has the same order.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) enum Wrap {
    #[default]
    Repeat,
    Clamp,
    Mirror,
}
