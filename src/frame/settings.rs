//! What the host tells a view: where it looks from, in what weather, and how.

use glam::{Mat4, UVec2, Vec3};

use super::DebugView;

/// Where a view looks from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// The view matrix.
    pub view_from_world: Mat4,
    /// The projection, with depth from 0 to 1.
    pub clip_from_view: Mat4,
    /// The viewport's true size in pixels. Detail and culling follow it.
    pub size: UVec2,
}

/// Light, wind and water. Colours are linear: what a white surface that faces the light would show.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Environment {
    /// The direction towards the sun.
    pub to_sun: Vec3,
    /// Light from the sun.
    pub sun: Vec3,
    /// Ambient light from above.
    pub sky: Vec3,
    /// Ambient light from below.
    pub ground: Vec3,
    /// The colour that things fade to with distance.
    pub fog: Vec3,
    /// The distance in metres at which fog hides half. It may be infinite.
    pub fog_distance: f32,
    /// The wind's strength: 0 is calm, and 1 a breeze.
    pub wind: f32,
    /// The way that the wind blows. Gusts travel along it.
    pub wind_direction: Vec3,
    /// The height below which everything is wet. It is minus infinity where there is no water.
    pub water_level: f32,
    /// From trough to crest, in metres. Things dry over a band above the water that is 1.35 times as tall.
    pub wave_height: f32,
    /// How ragged that band is, from 0 to 1.
    pub splash: f32,
    /// From 0 to 1. It wets everything.
    pub rain: f32,
    /// The time in seconds, which moves the wind and is given to the water hook.
    pub time: f32,
}

impl Default for Environment {
    fn default() -> Self {
        Self {
            to_sun: Vec3::new(0.5, 0.8, 0.4),
            sun: Vec3::splat(0.8),
            sky: Vec3::new(0.25, 0.3, 0.48),
            ground: Vec3::new(0.13, 0.11, 0.085),
            fog: Vec3::new(0.42, 0.56, 0.78),
            fog_distance: f32::INFINITY,
            wind: 0.0,
            wind_direction: Vec3::X,
            water_level: f32::NEG_INFINITY,
            wave_height: 0.05,
            splash: 1.0,
            rain: 0.0,
            time: 0.0,
        }
    }
}

/// How fur is drawn. All methods share the coat and the lighting.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Method {
    /// One filled shell, fins, and more shells at grazing angles. Mesh level and shell count follow size on screen.
    #[default]
    Adaptive,
    /// The usual recipe: the full mesh, and 24, 14, 6 or 3 cut-out shells within 3, 7, 16 or 40 m.
    Classic,
    /// `Adaptive` without fur: the least that a frame can cost.
    Bare,
    /// The truth, slowly: the full mesh and 32 to 128 cut-out shells. Draw it [`Method::SUPERSAMPLING`]
    /// times as wide and high as the picture, and average.
    Reference,
}

impl Method {
    /// Every method.
    pub const ALL: [Self; 4] = [Self::Adaptive, Self::Classic, Self::Bare, Self::Reference];

    /// Samples along each side of a pixel, for [`Method::Reference`].
    pub const SUPERSAMPLING: u32 = 3;

    /// The name in lower case.
    pub fn name(self) -> &'static str {
        ["adaptive", "classic", "bare", "reference"][self as usize]
    }

    pub(super) fn uses_plain_shells(self) -> bool {
        matches!(self, Self::Classic | Self::Reference)
    }
}

/// The most that a view's frame should cost. It is steered on the GPU, and makes the compute passes run twice.
///
/// No creature is ever dropped to meet it, so it cannot go below the cost of their innermost shells.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Budget {
    /// Fragments [shaded](crate::Fragments::shaded). Outer shells give way.
    pub fragments: Option<u32>,
    /// Triangles submitted. Mesh levels give way, then the farthest creatures' outer shells.
    pub triangles: Option<u32>,
}

/// How a view trades detail for time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settings {
    /// How fur is drawn.
    pub method: Method,
    /// The one knob, from 0.1 to 4: mesh levels, shells and samples are chosen as for a picture this many
    /// times as wide and high.
    pub quality: f32,
    /// Turns detail down while a frame would cost more than this. Only [`Method::Adaptive`] has one.
    pub budget: Budget,
    /// Shows a measure in place of the picture.
    pub debug_view: Option<DebugView>,
    /// Goes on culling and picking detail for the camera as it last was, so that you can walk round the result.
    pub freeze_culling: bool,
    /// With [`Edges::Opaque`](crate::Edges::Opaque), moves the shells a little each frame, so that an average
    /// over frames sees many more.
    pub shell_shift: bool,
    /// Whether to skip creatures that are out of view or hidden. It changes no pixel, but for what it spares a
    /// budget.
    pub culling: bool,
    /// Whether to skip hidden creatures, in a frame that is [given depth](crate::View::prepare_behind).
    pub occlusion: bool,
    /// The most [error](crate::Level::error) that a mesh level may show, in pixels. A creature that is large on
    /// screen gets down to a third of it, and a small one a fifth more.
    pub mesh_error: f32,
    /// The most layers besides the innermost shell: 0 to 8. On a round body the first is the fin along the
    /// outline. The rest are shells for triangles at a grazing angle.
    pub outer_shells: u32,
    /// The most samples of the pattern that one shell takes for a pixel: 1 to 64.
    pub samples_per_shell: u32,
    /// Room for outer shells' triangles, at about 20 bytes each. Beyond it, the farthest creatures lose theirs.
    pub max_outer_triangles: u32,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            method: Method::Adaptive,
            quality: 1.0,
            budget: Budget::default(),
            debug_view: None,
            freeze_culling: false,
            shell_shift: true,
            culling: true,
            occlusion: true,
            mesh_error: 2.2,
            outer_shells: 8,
            samples_per_shell: 9,
            max_outer_triangles: 1 << 19,
        }
    }
}
