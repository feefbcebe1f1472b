//! The event loop: opens the window, feeds egui, and draws for as long as anyone can see it.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::{StartCause, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::{Window, WindowId};

use super::app::App;
use super::input::Input;
use super::painter::{Drawing, Painter};
use super::screen::Screen;
use crate::{Canvas, Gpu};

/// How long a window that could not be drawn rests before the next try.
const REST: Duration = Duration::from_millis(200);

/// What to show, and for how long.
#[derive(Default)]
pub struct Options {
    /// A scene, a model or a puffin capture. By default, the built-in herd.
    pub input: Option<PathBuf>,
    /// Closes the window after this many frames.
    pub frames: Option<u32>,
    /// Where to save the last of those frames.
    pub screenshot: Option<PathBuf>,
}

/// The connection to the desktop. A process can make only one.
pub struct Display(EventLoop<()>);

impl Display {
    /// Fails where there is no display.
    pub fn connect() -> Result<Self> {
        // winit's own message leads with a line of its source.
        EventLoop::new().map(Self).map_err(|_| {
            anyhow!("cannot open a display (on Linux, check DISPLAY); `pelage render` draws without one")
        })
    }

    /// Runs the viewer until its window closes.
    pub fn view(self, options: Options) -> Result<()> {
        puffin::set_scopes_on(true);
        let mut handler = Handler { options, viewer: None, outcome: Ok(()) };
        self.0.run_app(&mut handler)?;
        handler.outcome
    }
}

struct Handler {
    options: Options,
    viewer: Option<Viewer>,
    outcome: Result<()>,
}

impl Handler {
    fn close(&mut self, events: &ActiveEventLoop, outcome: Result<()>) {
        (self.viewer, self.outcome) = (None, outcome);
        events.exit();
    }
}

impl ApplicationHandler for Handler {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        match Viewer::open(events, self.options.input.as_deref()) {
            Ok(viewer) => self.viewer = Some(viewer),
            Err(error) => self.close(events, Err(error)),
        }
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(viewer) = &mut self.viewer else { return };
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => self.close(events, Ok(())),
            WindowEvent::DroppedFile(path) => viewer.app.open(&viewer.gpu, &path),
            WindowEvent::RedrawRequested => match viewer.redraw(&self.options) {
                Ok(Next::Draw) => viewer.window.request_redraw(),
                Ok(Next::Rest) => {}
                Ok(Next::Close) => self.close(events, Ok(())),
                Err(error) => self.close(events, Err(error)),
            },
            _ => _ = viewer.input.state.on_window_event(&viewer.window, &event),
        }
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        events.set_control_flow(ControlFlow::wait_duration(REST));
    }

    fn new_events(&mut self, _: &ActiveEventLoop, cause: StartCause) {
        if let (Some(viewer), StartCause::ResumeTimeReached { .. }) = (&self.viewer, cause) {
            viewer.window.request_redraw();
        }
    }
}

enum Next {
    Draw,
    Rest,
    Close,
}

/// All that exists while the window does.
struct Viewer {
    app: App,
    painter: Painter,
    screen: Screen,
    gpu: Gpu,
    input: Input,
    window: Arc<Window>,
}

impl Viewer {
    fn open(events: &ActiveEventLoop, input: Option<&Path>) -> Result<Self> {
        // Hidden until the input has loaded, so that a bad one flashes no window.
        let attributes = Window::default_attributes()
            .with_title("pelage")
            .with_inner_size(LogicalSize::new(1280, 800))
            .with_visible(false);
        let window = Arc::new(events.create_window(attributes).context("cannot open a window")?);
        let (screen, gpu) = Screen::new(Arc::clone(&window))?;
        let context = egui::Context::default();
        let app = App::new(&gpu, &context, input)?;
        let input = Input::new(&gpu, context, &window);
        window.set_visible(true);
        window.request_redraw();
        Ok(Self { app, painter: Painter::new(&gpu.device), screen, gpu, input, window })
    }

    fn redraw(&mut self, options: &Options) -> Result<Next> {
        if !self.screen.follow_window(&self.gpu, self.app.controls.vsync) {
            return Ok(Next::Rest);
        }
        let drawing = self.update();
        if options.frames.is_some_and(|frames| self.app.frames >= frames) {
            options.screenshot.iter().try_for_each(|path| self.screenshot(&drawing, path))?;
            return Ok(Next::Close);
        }
        let Some(frame) = self.screen.acquire()? else {
            return Ok(Next::Rest);
        };
        self.painter.paint(&self.gpu, &drawing, &frame.texture.create_view(&Default::default()));
        puffin::profile_scope!("present");
        self.gpu.queue.present(frame);
        Ok(Next::Draw)
    }

    fn update(&mut self) -> Drawing {
        let context = self.input.state.egui_ctx().clone();
        let input = self.input.take(&self.window);
        let output = self.app.frame(&self.gpu, &context, input);
        self.input.state.handle_platform_output(&self.window, output.platform_output);
        self.painter.set_picture(self.app.picture.canvas().map(Canvas::encoded));
        self.painter.update_textures(&self.gpu, output.textures_delta);
        puffin::profile_scope!("tessellate");
        let scale = output.pixels_per_point;
        Drawing { primitives: context.tessellate(output.shapes, scale), scale }
    }

    fn screenshot(&mut self, drawing: &Drawing, path: &Path) -> Result<()> {
        let canvas = Canvas::new(&self.gpu, self.screen.size())?;
        self.painter.paint(&self.gpu, drawing, &canvas.encoded());
        let saved = canvas.read(&self.gpu)?.save_with_format(path, image::ImageFormat::Png);
        saved.with_context(|| format!("cannot write {}", path.display()))
    }
}
