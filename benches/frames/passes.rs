//! The parts of a frame, and the targets other than a plain picture.

use anyhow::Result;
use pelage::glam::UVec2;
use pelage::wgpu::{self, TextureUsages};
use pelage::{Measure, Renderer, Target, View};
use pelage_cli::render::draw;
use pelage_cli::scene::Scene;
use pelage_cli::{Canvas, Gpu, texture};

use crate::race::{Entrant, SIZE, report};
use crate::{scene, with_herd};

/// On creatures that nothing was tuned to.
pub fn all(gpu: &Gpu) -> Result<()> {
    for (title, name, model) in [("20 sheep", "pack", "sheep"), ("100,000 yaks", "vast", "yak")] {
        let scene = &with_herd(&scene(name)?, |herd| herd.model = model.into());
        let entrants = [
            Entrant::new(gpu, "a frame", scene, SIZE),
            prepare_alone(gpu, scene),
            for_target(gpu, "a shadow view", scene, Target { colors: [None; 8], ..Canvas::TARGET }),
            for_target(gpu, "4x MSAA", scene, Target { samples: 4, ..Canvas::TARGET }),
            Entrant::new(gpu, "3840x2160", scene, 3 * SIZE),
            with_counting(gpu, scene),
        ];
        report(gpu, title, entrants)?;
    }
    Ok(())
}

fn prepare_alone(gpu: &Gpu, scene: &Scene) -> Result<Entrant> {
    let mut entrant = Entrant::new(gpu, "prepare alone", scene, SIZE)?;
    entrant.frame = Box::new(|gpu, stage, _, camera| {
        let mut encoder = gpu.encoder();
        stage.view.prepare(&mut encoder, &mut stage.crowd, camera)?;
        gpu.finish(encoder)
    });
    Ok(entrant)
}

fn with_counting(gpu: &Gpu, scene: &Scene) -> Result<Entrant> {
    let mut entrant = Entrant::new(gpu, "with overdraw counted", scene, SIZE)?;
    entrant.frame = Box::new(|gpu, stage, canvas, camera| {
        draw(gpu, stage, canvas, camera)?;
        let mut encoder = gpu.encoder();
        stage.view.profile(&mut encoder, Measure::Overdraw);
        gpu.finish(encoder)
    });
    Ok(entrant)
}

fn for_target(gpu: &Gpu, name: &str, scene: &Scene, target: Target) -> Result<Entrant> {
    let attachment =
        |format, samples, size: UVec2| texture(gpu, size, format, samples, TextureUsages::empty());
    let colors =
        target.colors[0].map(|format| [target.samples, 1].map(|samples| attachment(format, samples, SIZE)));
    let depth = attachment(target.depth, target.samples, SIZE);
    let mut entrant = Entrant::new(gpu, name, scene, SIZE)?;
    entrant.stage.view = View::new(&Renderer::new(&gpu.device, &gpu.queue, target)?);
    entrant.frame = Box::new(move |gpu, stage, _, camera| {
        let mut encoder = gpu.encoder();
        stage.view.prepare(&mut encoder, &mut stage.crowd, camera)?;
        let color = colors.as_ref().map(|[view, resolved]| wgpu::RenderPassColorAttachment {
            view,
            depth_slice: None,
            resolve_target: Some(resolved),
            ops: Default::default(),
        });
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &Vec::from_iter(color.map(Some)),
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &depth,
                depth_ops: Some(Default::default()),
                stencil_ops: None,
            }),
            ..Default::default()
        });
        stage.view.draw_opaque(&mut pass);
        stage.view.draw_blended(&mut pass);
        drop(pass);
        gpu.finish(encoder)
    });
    Ok(entrant)
}
