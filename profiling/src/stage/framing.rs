//! The stage's camera.

use anyhow::{Result, ensure};
use glam::camera::rh::{proj::directx, view};
use glam::{BVec3, UVec2, Vec2, Vec3};
use pelage::Camera;

use super::Stage;

const NEAR_PLANE: f32 = 0.01;
/// Where the camera stands by default, seen from its target.
const VIEWPOINT: Vec3 = Vec3::new(0.25, 0.3, 1.0);

impl Stage {
    pub(super) fn eye_and_target(&self, aspect: f32) -> (Vec3, Vec3) {
        let (center, radius) = self.extent();
        let target = self.scene.camera.target.unwrap_or(center);
        let slopes = Vec2::new(aspect, 1.0) * (self.scene.camera.fov.to_radians() / 2.0).tan();
        let back = VIEWPOINT.normalize();
        let right = Vec3::Y.cross(back).normalize();
        // Far enough for each corner of the box to be in view, with room for fur and for a stride.
        let half = self.bounds.map_or(Vec3::ONE, |bounds| bounds.size() / 2.0) + 0.06 * radius;
        let needed = |corner: u32| {
            let corner =
                Vec3::select(BVec3::new(corner & 1 > 0, corner & 2 > 0, corner & 4 > 0), half, -half);
            corner.dot(back)
                + (Vec2::new(corner.dot(right), corner.dot(back.cross(right))).abs() / slopes).max_element()
        };
        (self.scene.camera.eye.unwrap_or(target + back * (0..8).map(needed).fold(0.0, f32::max)), target)
    }

    /// The scene's camera, for a picture of `size` pixels.
    pub fn camera(&self, size: UVec2) -> Result<Camera> {
        let (fov, aspect) = (self.scene.camera.fov.to_radians(), size.x as f32 / size.y as f32);
        let (eye, target) = self.eye_and_target(aspect);
        ensure!(eye != target, "the camera's eye and target must be apart");
        let straight_down = (target - eye).normalize().y.abs() > 0.9999;
        Ok(Camera {
            view_from_world: view::look_at_mat4(
                eye,
                target,
                if straight_down { Vec3::NEG_Z } else { Vec3::Y },
            ),
            clip_from_view: directx::perspective_infinite_reverse(fov, aspect, NEAR_PLANE),
            size,
        })
    }
}
