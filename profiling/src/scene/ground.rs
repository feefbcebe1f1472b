//! The lie of the land: flat, or a valley with a river along X.

use glam::{Vec2, Vec3};

/// In metres: the river's depth below y = 0, and the height that its banks tend to.
const DEPTH: f32 = 0.42;
const HILLS: f32 = 5.0;

/// What creatures stand on.
#[derive(Clone, Copy, Debug, Default)]
pub struct Ground {
    /// The river's width at y = 0, if there is one.
    pub river: Option<f32>,
}

impl Ground {
    /// The z of the river's middle.
    pub fn midstream(self, x: f32) -> f32 {
        self.river.map_or(0.0, |width| width * (0.05 * (0.31 * x).sin() + 0.5 * (1.0 - (0.035 * x).cos())))
    }

    /// At an x and z.
    pub fn height(self, at: Vec2) -> f32 {
        let Some(half) = self.river.map(|width| width / 2.0) else { return 0.0 };
        let inland = (at.y - self.midstream(at.x)).abs() - half;
        let bed = DEPTH * ((1.0 + inland.min(0.0) / half).powi(2) - 1.0);
        let bank = HILLS * (1.0 - (-0.2 * inland.max(0.0) / HILLS).exp());
        let rolling =
            |frequency: f32| (frequency * at.x + 1.0).sin() * (frequency * (0.8 * at.y + 0.4 * at.x)).cos();
        bed + bank * (1.0 + 0.22 * rolling(0.19) + 0.3 * rolling(0.043)) + 0.035 * rolling(1.3)
    }

    /// `point`, with its y counted from the ground.
    pub fn lift(self, point: Vec3) -> Vec3 {
        point + Vec3::Y * self.height(Vec2::new(point.x, point.z))
    }

    /// A square grid of x and z that is finest at the origin, and its triangles.
    pub fn grid() -> (Vec<Vec2>, Vec<u32>) {
        const HALF: u32 = 64;
        let side = 2 * HALF + 1;
        let along = |step: u32| 5.0 * ((step as f32 - HALF as f32) / 15.0).sinh();
        let points = (0..side * side).map(|index| Vec2::new(along(index % side), along(index / side)));
        let corners = (0..side * (side - 1)).filter(|index| index % side < side - 1);
        (
            points.collect(),
            corners.flat_map(|a| [a, a + side, a + side + 1, a, a + side + 1, a + 1]).collect(),
        )
    }
}
