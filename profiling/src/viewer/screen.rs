//! The window's surface, kept in step with its size.

use std::sync::Arc;

use anyhow::{Context, Result, bail};
use glam::UVec2;
use wgpu::{CurrentSurfaceTexture, PresentMode, TextureFormat};
use winit::window::Window;

use crate::Gpu;

/// egui blends sRGB values as they are, so its target must not convert them.
const FORMATS: [TextureFormat; 2] = [TextureFormat::Bgra8Unorm, TextureFormat::Rgba8Unorm];

pub struct Screen {
    surface: wgpu::Surface<'static>,
    instance: wgpu::Instance,
    window: Arc<Window>,
    config: wgpu::SurfaceConfiguration,
    /// Whether the surface must be configured even if nothing in `config` changes.
    stale: bool,
}

impl Screen {
    /// The surface, and a device that can present to it.
    pub fn new(window: Arc<Window>) -> Result<(Self, Gpu)> {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        let surface = instance.create_surface(Arc::clone(&window));
        // Without a driver there is no surface either, and the adapter's error has the advice.
        let (gpu, adapter) = Gpu::open(&instance, surface.as_ref().ok())?;
        let surface = surface.context("cannot draw in the window")?;
        let offered = surface.get_capabilities(&adapter).formats;
        let format = FORMATS.into_iter().find(|format| offered.contains(format));
        let (config, format) = (surface.get_default_config(&adapter, 1, 1).zip(format))
            .context("the window offers no 8-bit colour format")?;
        let config = wgpu::SurfaceConfiguration { format, ..config };
        Ok((Self { surface, instance, window, config, stale: true }, gpu))
    }

    /// Windows reports a minimised window as empty; other desktops keep its size.
    pub fn is_hidden(&self) -> bool {
        let size = self.window.inner_size();
        size.width == 0 || size.height == 0 || self.window.is_minimized() == Some(true)
    }

    /// In pixels, within what a texture can be.
    pub fn size(&self, gpu: &Gpu) -> UVec2 {
        let largest = UVec2::splat(gpu.device.limits().max_texture_dimension_2d);
        UVec2::from_array(self.window.inner_size().into()).clamp(UVec2::ONE, largest)
    }

    /// The next texture to draw in, or `None` if this frame has to be skipped.
    pub fn acquire(&mut self, gpu: &Gpu, vsync: bool) -> Result<Option<wgpu::SurfaceTexture>> {
        puffin::profile_scope!("wait for the screen");
        self.configure(gpu, vsync);
        let current = self.surface.get_current_texture();
        self.stale = !matches!(current, CurrentSurfaceTexture::Success(_));
        match current {
            CurrentSurfaceTexture::Success(frame) | CurrentSurfaceTexture::Suboptimal(frame) => {
                return Ok(Some(frame));
            }
            CurrentSurfaceTexture::Lost => {
                self.surface = self.instance.create_surface(Arc::clone(&self.window))?;
            }
            CurrentSurfaceTexture::Validation => bail!("the window's surface cannot be drawn in"),
            CurrentSurfaceTexture::Outdated
            | CurrentSurfaceTexture::Timeout
            | CurrentSurfaceTexture::Occluded => {}
        }
        Ok(None)
    }

    fn configure(&mut self, gpu: &Gpu, vsync: bool) {
        let [width, height] = self.size(gpu).to_array();
        let present_mode = if vsync { PresentMode::AutoVsync } else { PresentMode::AutoNoVsync };
        let config = wgpu::SurfaceConfiguration { width, height, present_mode, ..self.config.clone() };
        if self.stale || config != self.config {
            self.surface.configure(&gpu.device, &config);
            self.config = config;
        }
    }
}
