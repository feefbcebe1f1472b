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
        let (gpu, adapter) = Gpu::open(&instance, surface.as_ref().ok(), wgpu::Features::TIMESTAMP_QUERY)?;
        let surface = surface.context("cannot draw in the window")?;
        let offered = surface.get_capabilities(&adapter).formats;
        let format = FORMATS.into_iter().find(|format| offered.contains(format));
        let (config, format) = (surface.get_default_config(&adapter, 1, 1).zip(format))
            .context("the window offers no 8-bit colour format")?;
        let config = wgpu::SurfaceConfiguration { format, ..config };
        Ok((Self { surface, instance, window, config, stale: true }, gpu))
    }

    /// Fits the surface to the window, and says whether there is anything to draw in.
    pub fn follow_window(&mut self, gpu: &Gpu, vsync: bool) -> bool {
        let largest = gpu.device.limits().max_texture_dimension_2d;
        let [width, height] = <[u32; 2]>::from(self.window.inner_size()).map(|side| side.min(largest));
        // Windows reports a minimised window as empty; other desktops keep its size.
        if width == 0 || height == 0 || self.window.is_minimized() == Some(true) {
            return false;
        }
        let present_mode = if vsync { PresentMode::AutoVsync } else { PresentMode::AutoNoVsync };
        let config = wgpu::SurfaceConfiguration { width, height, present_mode, ..self.config.clone() };
        if self.stale || config != self.config {
            self.surface.configure(&gpu.device, &config);
            self.config = config;
        }
        true
    }

    /// In pixels.
    pub fn size(&self) -> UVec2 {
        UVec2::new(self.config.width, self.config.height)
    }

    /// The next texture to draw in, or `None` if this frame has to be skipped.
    pub fn acquire(&mut self) -> Result<Option<wgpu::SurfaceTexture>> {
        puffin::profile_scope!("wait for the screen");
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
}
