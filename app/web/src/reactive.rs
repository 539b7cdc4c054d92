//! What the parts of the page's state are built with, beside Leptos's signals.

use std::rc::Rc;
use std::time::Duration;

use leptos::prelude::*;

/// Gives a part of the state a `get()`, which returns the one that `App` provides.
macro_rules! context {
    ($part:ty) => {
        impl $part {
            pub(crate) fn get() -> Self {
                leptos::prelude::expect_context()
            }
        }
    };
}

type Listener<T> = StoredValue<Rc<dyn Fn(T)>, LocalStorage>;

/// Lets a part tell those that depend on it what has happened, without knowing them. Unlike effects,
/// listeners run at once, and in the order in which they were added.
#[derive(Clone)]
pub(crate) struct Emitter<T: 'static>(StoredValue<Vec<Listener<T>>>);

impl<T: Clone> Copy for Emitter<T> {}

impl<T: Clone> Emitter<T> {
    pub(crate) fn new() -> Self {
        Self(StoredValue::default())
    }

    /// The listener lasts as long as the component that adds it.
    pub(crate) fn listen(self, listener: impl Fn(T) + 'static) {
        self.0.write_value().retain(|listener| !listener.is_disposed());
        self.0.write_value().push(StoredValue::new_local(Rc::new(listener)));
    }

    /// The last listener gets the value itself, so a large one with a single listener is never copied.
    pub(crate) fn emit(self, value: T) {
        let listeners = self.0.get_value();
        for (listener, value) in listeners.iter().zip(std::iter::repeat_n(value, listeners.len())) {
            if let Some(listener) = listener.try_get_value() {
                listener(value);
            }
        }
    }
}

/// Tells a signal's readers of its changes a few times a second, however fast they come.
#[derive(Clone, Copy, Default)]
pub(crate) struct Throttle {
    is_due: StoredValue<bool>,
}

impl Throttle {
    pub(crate) fn notify(self, signal: impl Notify + 'static, delay: Duration) {
        if !std::mem::replace(&mut *self.is_due.write_value(), true) {
            let notify = move || {
                self.is_due.set_value(false);
                signal.notify();
            };
            set_timeout(notify, delay);
        }
    }
}
