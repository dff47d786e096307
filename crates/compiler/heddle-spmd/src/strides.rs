//! The arguments that scale an id in an address, and what a launch tells of their values.

/// Strides beyond this many stay unknown.
const MOST_STRIDES: usize = 16;
/// A launch gets code of its own for these values of a stride: a broadcast, neighbouring elements,
/// and the sizes of
/// elements in bytes, by which NumPy's strides count.
const USEFUL_VALUES: [u8; 6] = [0, 1, 2, 4, 8, 16];

/// Some of a kernel's argument bytes: a scalar parameter, or a member of a struct.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub struct ArgumentField {
    pub offset: u32,
    pub size: u8,
}

/// The fields that are taken for strides.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Strides([Option<ArgumentField>; MOST_STRIDES]);

/// For each of a kernel's [`Strides`], its value if that is known.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct StrideFacts([Option<(ArgumentField, u8)>; MOST_STRIDES]);

impl Strides {
    pub(crate) fn add(&mut self, field: ArgumentField) {
        if let Some(place) = self.0.iter_mut().find(|it| it.is_none_or(|known| known == field)) {
            *place = Some(field);
        }
    }

    pub fn in_arguments(&self, bytes: &[u8]) -> StrideFacts {
        self.facts(|field| match &bytes[field.offset as usize..][..field.size.into()] {
            [lowest, higher @ ..] if higher.iter().all(|&byte| byte == 0) => {
                USEFUL_VALUES.contains(lowest).then_some(*lowest)
            }
            _ => None,
        })
    }

    pub fn all_one(&self) -> StrideFacts {
        self.facts(|_| Some(1))
    }

    fn facts(&self, value_of: impl Fn(ArgumentField) -> Option<u8>) -> StrideFacts {
        StrideFacts(self.0.map(|field| Some((field?, value_of(field?)?))))
    }
}

impl StrideFacts {
    pub fn value_of(&self, field: ArgumentField) -> Option<u8> {
        self.0.iter().flatten().find(|(known, _)| *known == field).map(|&(_, value)| value)
    }
}
