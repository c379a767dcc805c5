//! Pan and zoom by pointer, wheel and keys. They set one attribute, and render nothing.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use gloo::events::{EventListener, EventListenerOptions};
use orphanmap_layout::scene::{Emphasis, Rect, Routing, Scene};
use orphanmap_page::protocol::Picture;
use wasm_bindgen::JsCast;
use web_sys::{Element, Event, KeyboardEvent, MouseEvent, MouseEventInit, PointerEvent, WheelEvent};
use yew::NodeRef;

use super::drawing::Canvas;
use crate::camera::{Camera, Point};
use crate::state::Shared;

/// One step of zoom.
pub const STEP: f64 = 1.25;
const KEY_PAN: f64 = 80.0;
/// A press that moves less is a click.
const SLOP: f64 = 4.0;

#[derive(Default)]
pub struct Stage {
    pub viewport: NodeRef,
    pub canvas: NodeRef,
    camera: Cell<Camera>,
    framing: Cell<Option<u32>>,
    picture: RefCell<Option<Shared<Picture>>>,
    shown: RefCell<Canvas>,
    pointers: RefCell<Vec<(i32, Point)>>,
    is_dragging: Cell<bool>,
}

fn distance(a: Point, b: Point) -> f64 {
    (a.0 - b.0).hypot(a.1 - b.1)
}

/// Of a resource's two steps, the one that goes wrong.
fn subject(scene: &Scene) -> Option<Rect> {
    scene
        .nodes
        .iter()
        .filter(|node| node.emphasis == Emphasis::Selected)
        .min_by_key(|node| node.tone)
        .map(|node| node.rect)
}

/// Its worst step.
fn current_wave(scene: &Scene) -> Option<Rect> {
    let wave = scene.waves.iter().find(|wave| wave.is_current)?.rect;
    let steps = scene.nodes.iter().filter(|node| (wave.x..wave.right()).contains(&node.rect.x));
    steps.min_by_key(|node| (node.tone, node.rect.y)).map(|node| node.rect)
}

impl Stage {
    pub fn move_camera(&self, action: impl FnOnce(&mut Camera)) {
        let (Some(viewport), Some(canvas)) = (self.viewport.cast::<Element>(), self.canvas.cast::<Element>()) else {
            return;
        };
        let mut camera = self.camera.get();
        camera.viewport = (viewport.client_width().into(), viewport.client_height().into());
        action(&mut camera);
        self.camera.set(camera);
        let _ = canvas.set_attribute("transform", &camera.transform());
        self.pin();
    }

    fn pin(&self) -> Option<()> {
        let pinned = self.canvas.cast::<Element>()?.query_selector(".pinned").ok()??;
        pinned.set_attribute("transform", &self.camera.get().pin()).ok()
    }

    /// The camera moves first: it measures the page, which would lay the new scene out within this task.
    pub fn show(&self, picture: &Shared<Picture>, framing: u32, draw: impl FnOnce(&Element, &mut Canvas)) {
        let is_continued = self.framing.get() == Some(framing);
        if !is_continued || self.picture.borrow().as_ref() != Some(picture) {
            self.follow(picture, framing);
        }
        if !is_continued {
            self.shown.take();
        }
        self.canvas.cast::<Element>().inspect(|canvas| draw(canvas, &mut self.shown.borrow_mut()));
        // The first batch makes what is pinned.
        self.pin();
        if is_continued {
            self.reveal_focus();
        }
    }

    fn follow(&self, picture: &Shared<Picture>, framing: u32) {
        let (earlier, scene) = (self.picture.replace(Some(picture.clone())), &picture.scene);
        let starts_over = self.framing.replace(Some(framing)) != Some(framing);
        let Some(earlier) = earlier.filter(|_| !starts_over) else {
            return self.move_camera(|camera| {
                camera.scene = (scene.width.into(), scene.height.into());
                camera.start(scene.routing == Routing::Layered);
                current_wave(scene).or(subject(scene)).into_iter().for_each(|rect| camera.reveal(rect));
            });
        };
        let selection = |picture: &Picture| picture.selected().map(|details| details.resource);
        let anchor = picture.anchor.as_ref().and_then(|key| earlier.scene.place_of(key).zip(scene.place_of(key)));
        self.move_camera(|camera| {
            let size = std::mem::replace(&mut camera.scene, (scene.width.into(), scene.height.into()));
            match anchor {
                Some((from, to)) => camera.follow(from, to),
                None if size != camera.scene => camera.settle(),
                None => {}
            }
            let wave = current_wave(scene).filter(|_| earlier.scene.caption != scene.caption);
            let selected =
                subject(scene).filter(|_| selection(picture).is_some() && selection(picture) != selection(&earlier));
            wave.or(selected).into_iter().for_each(|rect| camera.reveal(rect));
        });
    }

    /// Its elements are gone.
    pub fn forget(&self) {
        self.shown.take();
    }

    pub fn listen(self: Rc<Self>, takes_wheel: bool) -> Vec<EventListener> {
        let Some(viewport) = self.viewport.cast::<Element>() else { return Vec::new() };
        let on = |name: &'static str, handle: fn(&Stage, &Event) -> Option<()>| {
            let stage = Rc::clone(&self);
            let options = EventListenerOptions::enable_prevent_default();
            EventListener::new_with_options(&viewport, name, options, move |event| _ = handle(&stage, event))
        };
        vec![
            on("pointerdown", Self::press),
            on("pointermove", Self::drag),
            on("pointerup", Self::release),
            on("pointercancel", Self::release),
            on("wheel", if takes_wheel { Self::wheel } else { Self::zoom_by_wheel }),
            on("keydown", Self::key),
            on("focusin", |stage, _| stage.reveal_focus()),
        ]
    }

    fn corner(&self) -> Option<Point> {
        let bounds = self.viewport.cast::<Element>()?.get_bounding_client_rect();
        Some((bounds.left(), bounds.top()))
    }

    fn position(&self, event: &MouseEvent) -> Option<Point> {
        let corner = self.corner()?;
        Some((f64::from(event.client_x()) - corner.0, f64::from(event.client_y()) - corner.1))
    }

    fn press(&self, event: &Event) -> Option<()> {
        let event = event.dyn_ref::<PointerEvent>().filter(|event| event.button() == 0)?;
        if event.is_primary() {
            self.pointers.take();
            self.is_dragging.set(false);
        }
        self.pointers.borrow_mut().push((event.pointer_id(), self.position(event)?));
        Some(())
    }

    fn drag(&self, event: &Event) -> Option<()> {
        let event = event.dyn_ref::<PointerEvent>().filter(|event| event.buttons() != 0)?;
        let mut pointers = self.pointers.borrow_mut();
        let at = pointers.iter().position(|(id, _)| *id == event.pointer_id())?;
        let (from, to) = (pointers[at].1, self.position(event)?);
        if !self.is_dragging.get() && distance(from, to) < SLOP {
            return None;
        }
        // Once captured, the press ends in no click on a node.
        self.is_dragging.set(true);
        let _ = self.viewport.cast::<Element>()?.set_pointer_capture(event.pointer_id());
        pointers[at].1 = to;
        match pointers.iter().find(|(id, _)| *id != event.pointer_id()) {
            Some(&(_, other)) => {
                self.move_camera(|camera| camera.zoom(distance(to, other) / distance(from, other).max(1.0), other))
            }
            None => self.move_camera(|camera| camera.pan((to.0 - from.0, to.1 - from.1))),
        }
        Some(())
    }

    fn release(&self, event: &Event) -> Option<()> {
        let released = event.dyn_ref::<PointerEvent>()?.pointer_id();
        self.pointers.borrow_mut().retain(|(id, _)| *id != released);
        Some(())
    }

    fn wheel(&self, event: &Event) -> Option<()> {
        self.zoom_by_wheel(event).or_else(|| {
            let event = event.dyn_ref::<WheelEvent>()?;
            event.prevent_default();
            self.move_camera(|camera| camera.pan((-event.delta_x(), -event.delta_y())));
            Some(())
        })
    }

    /// A pinch on a trackpad also comes as a wheel with Ctrl.
    fn zoom_by_wheel(&self, event: &Event) -> Option<()> {
        let event = event.dyn_ref::<WheelEvent>().filter(|event| event.ctrl_key() || event.meta_key())?;
        event.prevent_default();
        let around = self.position(event)?;
        self.move_camera(|camera| camera.zoom(STEP.powf(-(event.delta_y() / 25.0).clamp(-1.0, 1.0)), around));
        Some(())
    }

    fn key(&self, event: &Event) -> Option<()> {
        let event =
            event.dyn_ref::<KeyboardEvent>().filter(|key| !(key.ctrl_key() || key.meta_key() || key.alt_key()))?;
        match event.key().as_str() {
            "ArrowLeft" => self.move_camera(|camera| camera.pan((KEY_PAN, 0.0))),
            "ArrowRight" => self.move_camera(|camera| camera.pan((-KEY_PAN, 0.0))),
            "ArrowUp" => self.move_camera(|camera| camera.pan((0.0, KEY_PAN))),
            "ArrowDown" => self.move_camera(|camera| camera.pan((0.0, -KEY_PAN))),
            "+" | "=" => self.move_camera(|camera| camera.zoom_on_middle(STEP)),
            "-" => self.move_camera(|camera| camera.zoom_on_middle(1.0 / STEP)),
            "0" => self.move_camera(Camera::fit),
            // SVG has no button that would do this by itself.
            "Enter" | " " => {
                let init = MouseEventInit::new();
                init.set_bubbles(true);
                event
                    .target()?
                    .dispatch_event(&MouseEvent::new_with_mouse_event_init_dict("click", &init).ok()?.into())
                    .ok()?;
            }
            _ => return None,
        }
        event.prevent_default();
        event.stop_propagation();
        Some(())
    }

    /// The node that the keyboard is on stays in sight.
    fn reveal_focus(&self) -> Option<()> {
        let node = self.viewport.cast::<Element>()?.query_selector("g:focus-visible").ok()??;
        let bounds = node.get_bounding_client_rect();
        let (x, y) = self.corner()?;
        self.move_camera(|camera| {
            camera.reveal_on_screen((bounds.left() - x, bounds.top() - y), (bounds.right() - x, bounds.bottom() - y))
        });
        Some(())
    }
}
