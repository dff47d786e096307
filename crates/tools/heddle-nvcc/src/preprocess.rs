//! `-E`, `-M` and `-MM`. Compiler caches and `make` go by these, so they cover both passes.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result, bail};

use crate::build::{Build, renamed};
use crate::options::{Goal, Language};

impl Build {
    pub fn preprocess(&self, sources: &[(&Path, Language)]) -> Result<()> {
        if sources.is_empty() {
            bail!("no input is a source file; -x names the language of any file");
        }
        let mut text = Vec::new();
        for &(file, language) in sources {
            text.extend(self.preprocess_one(file, language)?);
        }
        let options = &self.options;
        let rule_file = options.dependencies.file.as_ref().filter(|_| options.goal == Goal::Rules);
        match rule_file.or(options.output.as_ref()).filter(|file| *file != Path::new("-")) {
            _ if options.dry_run => Ok(()),
            Some(file) => fs::write(file, text).with_context(|| file.display().to_string()),
            None => match io::stdout().write_all(&text) {
                Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
                written => Ok(written?),
            },
        }
    }

    fn preprocess_one(&self, file: &Path, language: Language) -> Result<Vec<u8>> {
        let passes = match language {
            Language::Cuda => vec![self.device_pass(file)?, self.host_pass(file)?],
            _ => vec![self.plain_compiler(file, language)],
        };
        let (mut outputs, mut read_lists) = (Vec::new(), Vec::new());
        for mut pass in passes {
            let (output, read_list) = (self.scratch("preprocessed")?, self.read_list()?);
            self.execute(pass.args(&read_list.flags).args(["-E", "-o"]).arg(&output))?;
            outputs.push(output);
            read_lists.push(read_list);
        }
        if self.options.dry_run {
            return Ok(Vec::new());
        }

        let object = self.options.output_folder.join(renamed(file, "o"));
        if self.options.goal == Goal::Rules {
            return self.rule(&object, &read_lists);
        }
        self.write_rule(&object, &read_lists)?;
        let texts = outputs.iter().map(fs::read).collect::<io::Result<Vec<_>>>()?;
        Ok(match &texts[..] {
            [device, host] => {
                [&b"#ifdef __CUDA_ARCH__\n"[..], device, b"#else\n", host, b"#endif\n"].concat()
            }
            _ => texts.concat(),
        })
    }
}
