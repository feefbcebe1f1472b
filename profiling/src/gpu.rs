//! A device without a window.

use std::sync::{Mutex, OnceLock};

use anyhow::{Context, Result};
use pelage::{Counters, Hooks, Renderer, View};

use crate::Canvas;
use crate::sun::Shadowing;

const NO_ADAPTER: &str = "no GPU adapter was found. Without a GPU, install a software driver \
    (Debian and Ubuntu: mesa-vulkan-drivers), or put scripts/with-gpu before the command to have that done";

/// A device with the default limits, and a renderer for [`Canvas`]es.
pub struct Gpu {
    /// The adapter's name.
    pub adapter: String,
    /// The device.
    pub device: wgpu::Device,
    /// Its queue.
    pub queue: wgpu::Queue,
    /// Pipelines for [`Canvas::TARGET`].
    pub renderer: Renderer,
    /// Without it, one thread's poll could return while another's is still running its callbacks.
    polling: Mutex<()>,
    shadowing: OnceLock<Shadowing>,
    hooked: [[OnceLock<Renderer>; 2]; 2],
}

impl Gpu {
    /// Opens the fastest adapter. `WGPU_BACKEND` and `WGPU_POWER_PREF` change the choice.
    pub fn new() -> Result<Self> {
        Self::with_features(wgpu::Features::empty())
    }

    /// Like `new`, with those of the `wanted` features that the adapter has.
    pub fn with_features(wanted: wgpu::Features) -> Result<Self> {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        Ok(Self::open(&instance, None, wanted)?.0)
    }

    /// Opens the fastest adapter that can present to the surface, if one is given.
    pub(crate) fn open(
        instance: &wgpu::Instance,
        compatible_surface: Option<&wgpu::Surface>,
        wanted: wgpu::Features,
    ) -> Result<(Self, wgpu::Adapter)> {
        let power_preference =
            wgpu::PowerPreference::from_env().unwrap_or(wgpu::PowerPreference::HighPerformance);
        let options =
            wgpu::RequestAdapterOptions { power_preference, compatible_surface, ..Default::default() };
        let adapter = pollster::block_on(instance.request_adapter(&options)).context(NO_ADAPTER)?;
        if adapter.get_info().device_type == wgpu::DeviceType::Cpu {
            keep_freed_memory();
        }
        let descriptor =
            wgpu::DeviceDescriptor { required_features: wanted & adapter.features(), ..Default::default() };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor))?;
        let renderer = Renderer::new(&device, &queue, Canvas::TARGET)?;
        Ok((
            Self {
                adapter: adapter.get_info().name,
                device,
                queue,
                renderer,
                polling: Mutex::default(),
                shadowing: OnceLock::new(),
                hooked: Default::default(),
            },
            adapter,
        ))
    }

    /// A new command encoder.
    pub fn encoder(&self) -> wgpu::CommandEncoder {
        self.device.create_command_encoder(&Default::default())
    }

    /// Submits the encoder's work, and waits until the GPU is idle.
    pub fn finish(&self, encoder: wgpu::CommandEncoder) -> Result<()> {
        let _alone = self.polling.lock();
        self.queue.submit([encoder.finish()]);
        self.device.poll(wgpu::PollType::wait_indefinitely())?;
        Ok(())
    }

    pub(crate) fn shadowing(&self) -> &Shadowing {
        self.shadowing.get_or_init(|| Shadowing::new(&self.device, &self.queue))
    }

    /// Like `renderer`, with the stage's hooks.
    pub(crate) fn renderer_with(&self, shadows: bool, waves: bool) -> &Renderer {
        if !shadows && !waves {
            return &self.renderer;
        }
        self.hooked[usize::from(shadows)][usize::from(waves)].get_or_init(|| {
            let lit = if shadows { self.shadowing().hooks() } else { Hooks::default() };
            let hooks = Hooks { water: waves.then_some(crate::water::HOOK), ..lit };
            Renderer::with_hooks(&self.device, &self.queue, Canvas::TARGET, hooks)
                .expect("the hooks are tested")
        })
    }

    /// Waits for a texture's rows, packed tightly.
    pub fn read(&self, texture: &wgpu::Texture) -> Result<Vec<u8>> {
        let row = texture.width()
            * texture.format().block_copy_size(None).context("the format cannot be copied")?;
        let stride = row.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let buffer = self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("picture"),
            size: u64::from(stride) * u64::from(texture.height()),
            usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
            mapped_at_creation: false,
        });
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(stride), ..Default::default() };
        let mut encoder = self.encoder();
        let destination = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
        encoder.copy_texture_to_buffer(texture.as_image_copy(), destination, texture.size());
        encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., drop);
        self.finish(encoder)?;
        let bytes = buffer.get_mapped_range(..).context("the GPU did not return the picture")?;
        Ok(bytes.chunks(stride as usize).flat_map(|padded| &padded[..row as usize]).copied().collect())
    }

    /// Waits for the counters of the view's last frame.
    pub fn counters(&self, view: &View) -> Result<Counters> {
        let mut encoder = self.encoder();
        let pending = view.read_counters(&mut encoder);
        self.finish(encoder)?;
        pending.get().context("the GPU did not return the counters")
    }
}

/// Mesa's software driver frees megabytes after each frame, which glibc would return to the system and fault in
/// again. Once one large block has been freed, it keeps twice that much: see `M_MMAP_THRESHOLD` in mallopt(3).
fn keep_freed_memory() {
    drop(std::hint::black_box(Vec::<u8>::with_capacity(31 << 20)));
}
