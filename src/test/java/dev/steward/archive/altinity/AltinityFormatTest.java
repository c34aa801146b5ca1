package dev.steward.archive.altinity;

import dev.steward.archive.BackupFormatContract;
import dev.steward.sql.TableName;
import dev.steward.testing.AltinitySamples;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Nested;

/** The contract of all formats, on each sample that is complete and has all its parts. */
class AltinityFormatTest {
    abstract static class OnSample extends BackupFormatContract {
        private final String repository;
        private final String name;

        OnSample(String repository, String name) {
            this.repository = repository;
            this.name = name;
        }

        @Override
        protected Sample sampleIn(Path emptyFolder) throws IOException {
            Path root = AltinitySamples.unpack(repository, emptyFolder);
            TableName table = name.equals("two-disks") ? new TableName("tiers", "cooled") : AltinitySamples.BOOKS;
            return new Sample(root, name, null, table, !name.endsWith("schema"));
        }
    }

    @Nested
    class LocalFull extends OnSample {
        LocalFull() {
            super("local", "full");
        }
    }

    @Nested
    class LocalSchema extends OnSample {
        LocalSchema() {
            super("local", "schema");
        }
    }

    @Nested
    class LocalSecond extends OnSample {
        LocalSecond() {
            super("local", "second");
        }
    }

    @Nested
    class LocalThird extends OnSample {
        LocalThird() {
            super("local", "third");
        }
    }

    @Nested
    class RemoteFull extends OnSample {
        RemoteFull() {
            super("remote", "full");
        }
    }

    @Nested
    class RemoteSchema extends OnSample {
        RemoteSchema() {
            super("remote", "schema");
        }
    }

    @Nested
    class RemoteSecond extends OnSample {
        RemoteSecond() {
            super("remote", "second");
        }
    }

    @Nested
    class RemoteThird extends OnSample {
        RemoteThird() {
            super("remote", "third");
        }
    }

    @Nested
    class CompressedGzip extends OnSample {
        CompressedGzip() {
            super("compressed", "gzip");
        }
    }

    @Nested
    class CompressedBzip2 extends OnSample {
        CompressedBzip2() {
            super("compressed", "bzip2");
        }
    }

    @Nested
    class CompressedXz extends OnSample {
        CompressedXz() {
            super("compressed", "xz");
        }
    }

    @Nested
    class CompressedZstd extends OnSample {
        CompressedZstd() {
            super("compressed", "zstd");
        }
    }

    @Nested
    class CompressedBr extends OnSample {
        CompressedBr() {
            super("compressed", "br");
        }
    }

    @Nested
    class CompressedSz extends OnSample {
        CompressedSz() {
            super("compressed", "sz");
        }
    }

    @Nested
    class LayoutsDirectory extends OnSample {
        LayoutsDirectory() {
            super("layouts", "directory");
        }
    }

    @Nested
    class LayoutsBySize extends OnSample {
        LayoutsBySize() {
            super("layouts", "by-size");
        }
    }

    @Nested
    class LayoutsNoProjections extends OnSample {
        LayoutsNoProjections() {
            super("layouts", "no-projections");
        }
    }

    @Nested
    class LayoutsTwoDisks extends OnSample {
        LayoutsTwoDisks() {
            super("layouts", "two-disks");
        }
    }

    @Nested
    class EmbeddedLocalSchema extends OnSample {
        EmbeddedLocalSchema() {
            super("embedded", "local-schema");
        }
    }

    @Nested
    class EmbeddedRemoteSchema extends OnSample {
        EmbeddedRemoteSchema() {
            super("embedded", "remote-schema");
        }
    }

    @Nested
    class EmbeddedLocal extends OnSample {
        EmbeddedLocal() {
            super("embedded", "local");
        }
    }

    @Nested
    class EmbeddedDirectory extends OnSample {
        EmbeddedDirectory() {
            super("embedded", "directory");
        }
    }

    @Nested
    class EmbeddedInTar extends OnSample {
        EmbeddedInTar() {
            super("embedded", "in-tar");
        }
    }

    @Nested
    class EmbeddedZstd extends OnSample {
        EmbeddedZstd() {
            super("embedded", "zstd");
        }
    }

    @Nested
    class EmbeddedBySize extends OnSample {
        EmbeddedBySize() {
            super("embedded", "by-size");
        }
    }

    @Nested
    class EmbeddedIncrement extends OnSample {
        EmbeddedIncrement() {
            super("embedded", "increment");
        }
    }
}
