//! Keys and buttons, and what has just happened to each.

/// How a key or a button stands in one frame. A quick tap is pressed and released, and not held.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ButtonState {
    /// Whether it went down since the last frame.
    pub pressed: bool,
    /// Whether it is down.
    pub held: bool,
    /// Whether it came up since the last frame.
    pub released: bool,
}

impl ButtonState {
    /// Notes how it is now, which may be more than once in a frame.
    pub(super) fn note(&mut self, down: bool) {
        self.pressed |= down && !self.held;
        self.released |= !down && self.held;
        self.held = down;
    }

    pub(super) fn begin_frame(&mut self) {
        (self.pressed, self.released) = (false, false);
    }
}

macro_rules! key_codes {
    ($($name:ident)*) => {
        /// A key, named by what a US keyboard has in its place, or one of the mouse's other buttons.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        #[allow(missing_docs, reason = "each is called what is printed on it")]
        pub enum KeyCode {
            /// A letter, a digit, or one of `` `-=[]\;',./``. A `char` converts to this.
            Char(char),
            /// F1 to F12.
            F(u8),
            $($name,)*
        }

        const NAMED: &[KeyCode] = &[$(KeyCode::$name),*];
    };
}

key_codes! {
    Space Enter Escape Tab Backspace Delete Insert Home End PageUp PageDown
    Left Right Up Down Shift Ctrl Alt MouseRight MouseMiddle
}

impl From<char> for KeyCode {
    fn from(key: char) -> Self {
        if key == ' ' { Self::Space } else { Self::Char(key) }
    }
}

impl KeyCode {
    /// Its bit in a set, if there is such a key.
    pub(crate) fn bit(self) -> Option<u128> {
        const CHARS: &str = "0123456789abcdefghijklmnopqrstuvwxyz`-=[]\\;',./";
        let place = match self {
            Self::Char(key) => CHARS.find(key.to_ascii_lowercase())?,
            Self::F(number) => (1..=12).contains(&number).then(|| 63 + usize::from(number))?,
            named => 80 + NAMED.iter().position(|known| *known == named)?,
        };
        Some(1 << place)
    }
}

/// A set of keys.
///
/// ```
/// use lissom::interact::Keys;
///
/// let keys: Keys = ['f', '7', ' '].into_iter().collect();
/// assert!(keys.holds('F') && keys.holds(' ') && !keys.holds('g') && !keys.holds('?'));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Keys(u128);

impl Keys {
    /// Whether the key that types this is among them.
    pub fn holds(self, key: char) -> bool {
        self.contains(key.into())
    }

    pub(super) fn contains(self, key: KeyCode) -> bool {
        key.bit().is_some_and(|bit| self.0 & bit != 0)
    }

    /// Puts a key among them, or takes it out.
    pub fn set(&mut self, key: impl Into<KeyCode>, down: bool) {
        let bit = key.into().bit().unwrap_or(0);
        self.0 = if down { self.0 | bit } else { self.0 & !bit };
    }
}

impl FromIterator<char> for Keys {
    fn from_iter<T: IntoIterator<Item = char>>(keys: T) -> Self {
        let bits = keys.into_iter().filter_map(|key| KeyCode::from(key).bit());
        Self(bits.fold(0, |all, bit| all | bit))
    }
}

/// Every key, from one frame to the next.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Keyboard {
    held: Keys,
    pressed: Keys,
    released: Keys,
}

impl Keyboard {
    /// `tapped` went down since the last frame, and may have come up again.
    pub fn advance(&mut self, Keys(held): Keys, Keys(tapped): Keys) {
        let Keys(before) = self.held;
        let released = (before | tapped) & !held | before & tapped;
        let pressed = tapped | held & !before;
        *self = Self { held: Keys(held), pressed: Keys(pressed), released: Keys(released) };
    }

    pub fn state(&self, key: KeyCode) -> ButtonState {
        let [pressed, held, released] =
            [self.pressed, self.held, self.released].map(|it| it.contains(key));
        ButtonState { pressed, held, released }
    }
}
