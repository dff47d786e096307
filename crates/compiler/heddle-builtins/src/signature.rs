//! The name and parameter types of a built-in, read from its mangled symbol.
//!
//! The build script shares this file, to index the library by the same keys.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Element {
    Void,
    Bool,
    Signed(u32),
    Unsigned(u32),
    Float(u32),
    Event,
    Image(ImageType),
    Sampler,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ImageType {
    pub axes: u8,
    pub is_buffer: bool,
    pub is_array: bool,
    pub is_depth: bool,
    /// SPIR-V's number for reading, writing or both.
    pub access: u8,
}

impl ImageType {
    /// Reads a name such as `ocl_image2d_array_depth_ro`.
    fn named(name: &str) -> Option<ImageType> {
        let mut words = name.strip_prefix("ocl_image")?.split('_').peekable();
        let axes = words.next()?.strip_suffix('d')?.parse().ok().filter(|n| (1..=3).contains(n))?;
        let [is_buffer, is_array, is_depth] =
            ["buffer", "array", "depth"].map(|word| words.next_if_eq(&word).is_some());
        let access = ["ro", "wo", "rw"].iter().position(|word| words.next_if_eq(word).is_some())?;
        Some(ImageType { axes, is_buffer, is_array, is_depth, access: access as u8 })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Type {
    pub element: Element,
    pub lanes: u32,
    /// Makes this a pointer, into the address space of that number, to the rest of the type.
    pub pointer: Option<u32>,
}

impl Type {
    pub const fn of(element: Element) -> Type {
        Type { element, lanes: 1, pointer: None }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Signature<'a> {
    /// Without the namespace or class.
    pub name: &'a str,
    pub params: Vec<Type>,
}

impl<'a> Signature<'a> {
    /// Reads the part of the Itanium scheme that OpenCL's built-ins and the library use.
    pub fn demangle(symbol: &'a str) -> Option<Signature<'a>> {
        let mut reader = Reader { rest: symbol.strip_prefix("_Z")?, seen: Vec::new() };
        let name = if reader.eat("N") { reader.nested_name()? } else { reader.name()? };
        let mut params = Vec::new();
        while !matches!(reader.rest, "" | "v") {
            params.push(reader.ty()?);
        }
        Some(Signature { name, params })
    }

    /// Text that is the same exactly for the same overload.
    pub fn key(&self) -> String {
        let describe = |ty: &Type| format!(" {:?}x{}{:?}", ty.element, ty.lanes, ty.pointer);
        self.params.iter().map(describe).fold(self.name.to_owned(), |key, param| key + &param)
    }
}

struct Reader<'a> {
    rest: &'a str,
    /// What `S_`, `S0_` and so on refer back to. A scope is not a type.
    seen: Vec<Option<Type>>,
}

impl<'a> Reader<'a> {
    fn eat(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    fn number(&mut self) -> Option<u32> {
        let (digits, rest) = self.rest.split_at(self.rest.find(|c: char| !c.is_ascii_digit())?);
        self.rest = rest;
        digits.parse().ok()
    }

    fn name(&mut self) -> Option<&'a str> {
        let length = self.number()? as usize;
        let (name, rest) = self.rest.split_at_checked(length)?;
        self.rest = rest;
        Some(name)
    }

    fn nested_name(&mut self) -> Option<&'a str> {
        loop {
            let name = self.name()?;
            if self.eat("E") {
                return Some(name);
            }
            self.seen.push(None);
            if self.eat("I") {
                self.template_arguments()?;
                self.seen.push(None);
            }
        }
    }

    fn template_arguments(&mut self) -> Option<()> {
        while !self.eat("E") {
            if self.eat("Li") {
                self.number().filter(|_| self.eat("E"))?;
            } else {
                self.ty()?;
            }
        }
        Some(())
    }

    fn ty(&mut self) -> Option<Type> {
        if let Some(element) = self.element() {
            return Some(Type::of(element));
        }
        if self.eat("S") {
            let (number, rest) = self.rest.split_once('_')?;
            self.rest = rest;
            let index = if number.is_empty() {
                0
            } else {
                u8::from_str_radix(number, 36).ok()? as usize + 1
            };
            return *self.seen.get(index)?;
        }
        // No built-in has this many, and the limit bounds the recursion.
        if self.rest.len() > 200 {
            return None;
        }
        let ty = if self.eat("P") {
            // A qualified type already holds its address space. The private one is not written,
            // but clang counts it as a qualifier all the same.
            let pointee = self.ty()?;
            if pointee.pointer.is_none() {
                self.seen.push(Some(Type { pointer: Some(0), ..pointee }));
            }
            Type { pointer: pointee.pointer.or(Some(0)), ..pointee }
        } else if self.eat("Dv") {
            let lanes = self.number().filter(|n| [2, 3, 4, 8, 16].contains(n) && self.eat("_"))?;
            Type { lanes, ..Type::of(self.element()?) }
        } else if self.eat("U7_Atomic") {
            self.ty()?
        } else if self.rest.starts_with(['U', 'V', 'K']) {
            self.qualified()?
        } else {
            match self.name()? {
                "ocl_event" => Type::of(Element::Event),
                "memory_order" | "memory_scope" => Type::of(Element::Signed(32)),
                "ocl_sampler" => Type::of(Element::Sampler),
                name => Type::of(Element::Image(ImageType::named(name)?)),
            }
        };
        self.seen.push(Some(ty));
        Some(ty)
    }

    fn qualified(&mut self) -> Option<Type> {
        let space = if self.eat("U") { self.name()?.strip_prefix("AS")?.parse().ok()? } else { 0 };
        self.rest = self.rest.trim_start_matches(['V', 'K']);
        Some(Type { pointer: Some(space), ..self.ty()? })
    }

    fn element(&mut self) -> Option<Element> {
        use Element::*;
        let codes = [
            ("v", Void),
            ("b", Bool),
            ("c", Signed(8)),
            ("a", Signed(8)),
            ("h", Unsigned(8)),
            ("s", Signed(16)),
            ("t", Unsigned(16)),
            ("i", Signed(32)),
            ("j", Unsigned(32)),
            ("l", Signed(64)),
            ("m", Unsigned(64)),
            ("Dh", Float(16)),
            ("DF16_", Float(16)),
            ("f", Float(32)),
            ("d", Float(64)),
        ];
        codes.into_iter().find(|(code, _)| self.eat(code)).map(|(_, element)| element)
    }
}
