package dev.steward.profile;

import dev.steward.failure.BadInput;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.regex.Matcher;
import org.jspecify.annotations.Nullable;

/** A path as a user types it. */
public final class TypedPath {
    private TypedPath() {}

    public static Path of(String text) {
        try {
            return Path.of(text.replaceFirst("^~(?=/|$)", Matcher.quoteReplacement(System.getProperty("user.home"))));
        } catch (InvalidPathException e) {
            throw new BadInput("\"" + text + "\" is not a path on this system.", "Choose another path.");
        }
    }

    /** Null for blank text. The path is made absolute, so that it can be saved. */
    public static @Nullable Path optional(@Nullable String text) {
        return text == null || text.isBlank() ? null : of(text.strip()).toAbsolutePath();
    }
}
