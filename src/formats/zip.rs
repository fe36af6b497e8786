//! Writes a ZIP archive, compressing each file as it comes.

use miniz_oxide::DataFormat;
use miniz_oxide::deflate::core::{CompressorOxide, TDEFLFlush, compress_to_output};
use rawzip::{CompressionMethod, ZipArchiveWriter};
use std::io::{self, BufWriter, Write};

pub(crate) struct Archive<W>(ZipArchiveWriter<W>);

impl<W: Write> Archive<W> {
    pub fn new(to: W) -> Self {
        Self(ZipArchiveWriter::new(to))
    }

    /// Adds a file, whose bytes are what `contents` writes.
    pub fn add(
        &mut self,
        name: &str,
        contents: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<()> {
        let file = self.0.new_file(name).compression_method(CompressionMethod::DEFLATE);
        let (mut entry, config) = file.start().map_err(io::Error::other)?;
        let mut buffered = BufWriter::with_capacity(1 << 16, config.wrap(Deflate::new(&mut entry)));
        contents(&mut buffered)?;
        let (mut deflate, sizes) = buffered.into_inner()?.finish().map_err(io::Error::other)?;
        deflate.compress(&[], TDEFLFlush::Finish)?;
        entry.finish(sizes).map(drop).map_err(io::Error::other)
    }

    pub fn finish(self) -> io::Result<W> {
        self.0.finish().map_err(io::Error::other)
    }
}

struct Deflate<'a> {
    compressor: Box<CompressorOxide>,
    to: &'a mut dyn Write,
}

impl<'a> Deflate<'a> {
    /// Higher levels take several times as long over a mesh's text, and save little.
    const LEVEL: u8 = 3;

    fn new(to: &'a mut dyn Write) -> Self {
        let mut compressor = Box::<CompressorOxide>::default();
        compressor.set_format_and_level(DataFormat::Raw, Self::LEVEL);
        Self { compressor, to }
    }

    fn compress(&mut self, bytes: &[u8], flush: TDEFLFlush) -> io::Result<usize> {
        let mut written = Ok(());
        let (_, taken) = compress_to_output(&mut self.compressor, bytes, flush, |block| {
            written = self.to.write_all(block);
            written.is_ok()
        });
        written.map(|()| taken)
    }
}

impl Write for Deflate<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.compress(bytes, TDEFLFlush::None)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
