//! The wgpu plumbing for a canvas.

use std::sync::{Arc, OnceLock};

use pelage::Target;
use pelage::glam::{UVec2, Vec3};
use wasm_bindgen::JsError;
use web_sys::HtmlCanvasElement;
use wgpu::{CurrentSurfaceTexture, LoadOp, TextureFormat, TextureUsages};

const DEPTH: TextureFormat = TextureFormat::Depth32Float;

pub struct Screen {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    /// Why the device was lost, once it is.
    lost: Arc<OnceLock<String>>,
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    depth: Option<wgpu::Texture>,
}

/// The browser shows it once the page's script returns.
pub struct Frame {
    color: wgpu::TextureView,
    pub depth: wgpu::Texture,
}

impl Screen {
    pub async fn new(canvas: HtmlCanvasElement) -> Result<Self, JsError> {
        let instance = wgpu::Instance::default();
        let surface = instance.create_surface(wgpu::SurfaceTarget::Canvas(canvas))?;
        let adapter = instance.request_adapter(&Default::default()).await?;
        let (device, queue) = adapter.request_device(&Default::default()).await?;
        let mut config =
            surface.get_default_config(&adapter, 1, 1).ok_or(JsError::new("the canvas has no format"))?;
        // A canvas is never sRGB itself, but can be viewed so.
        config.view_formats = vec![config.format.add_srgb_suffix()];
        let lost = Arc::new(OnceLock::new());
        let note = Arc::clone(&lost);
        device.set_device_lost_callback(move |_, message| _ = note.set(message));
        Ok(Self { device, queue, lost, surface, config, depth: None })
    }

    pub fn target(&self) -> Target {
        Target { reversed_depth: true, ..Target::new(self.config.view_formats[0], DEPTH) }
    }

    pub fn check(&self) -> Result<(), JsError> {
        self.lost.get().map_or(Ok(()), |why| Err(JsError::new(&format!("the GPU was lost: {why}"))))
    }

    /// It resizes the canvas, which clears it, so call it only to draw.
    pub fn next_frame(&mut self, width: u32, height: u32) -> Result<Frame, JsError> {
        let most = self.device.limits().max_texture_dimension_2d;
        let [width, height] = [width, height].map(|side| side.clamp(1, most));
        self.depth.take_if(|depth| (depth.width(), depth.height()) != (width, height));
        let depth = self.depth.get_or_insert_with(|| {
            self.surface.configure(
                &self.device,
                &wgpu::SurfaceConfiguration { width, height, ..self.config.clone() },
            );
            self.device.create_texture(&wgpu::TextureDescriptor {
                label: Some("depth"),
                size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
                mip_level_count: 1,
                sample_count: 1,
                dimension: wgpu::TextureDimension::D2,
                format: DEPTH,
                usage: TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING,
                view_formats: &[],
            })
        });
        let CurrentSurfaceTexture::Success(current) = self.surface.get_current_texture() else {
            return Err(JsError::new("the canvas cannot be drawn in"));
        };
        let format = Some(self.config.view_formats[0]);
        let color =
            current.texture.create_view(&wgpu::TextureViewDescriptor { format, ..Default::default() });
        Ok(Frame { color, depth: depth.clone() })
    }
}

impl Frame {
    pub fn size(&self) -> UVec2 {
        UVec2::new(self.depth.width(), self.depth.height())
    }

    /// It clears to `sky` or, without one, keeps what is there.
    pub fn pass<'a>(&self, encoder: &'a mut wgpu::CommandEncoder, sky: Option<Vec3>) -> wgpu::RenderPass<'a> {
        fn ops<T>(clear: Option<T>) -> wgpu::Operations<T> {
            wgpu::Operations { load: clear.map_or(LoadOp::Load, LoadOp::Clear), store: wgpu::StoreOp::Store }
        }
        let color = sky.map(|sky| wgpu::Color { r: sky.x.into(), g: sky.y.into(), b: sky.z.into(), a: 1.0 });
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &self.color,
                depth_slice: None,
                resolve_target: None,
                ops: ops(color),
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &self.depth.create_view(&Default::default()),
                depth_ops: Some(ops(sky.map(|_| 0.0))),
                stencil_ops: None,
            }),
            ..Default::default()
        })
    }
}
