package dev.steward.storage;

import dev.steward.failure.FileFailure;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.function.Function;
import org.apache.commons.io.output.CloseShieldOutputStream;

/** Decouples a writer from a reader through a temporary file. A server cuts a stream that stands still for 30 seconds, and a store may pause for longer. */
public final class Spool {
    private Spool() {}

    /** Writes all of the content to a temporary file first, and only then hands it on. */
    public static <T> T through(Content content, Function<Content, T> use) {
        Path folder = Path.of(System.getProperty("java.io.tmpdir"));
        try (FileChannel file = FileChannel.open(
                Files.createTempFile(folder, "steward-", ".spool"),
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE)) {
            content.writeTo(CloseShieldOutputStream.wrap(Channels.newOutputStream(file)));
            return use.apply(out -> Channels.newInputStream(file.position(0)).transferTo(out));
        } catch (IOException e) {
            throw new FileFailure("write to", folder, e);
        }
    }
}
