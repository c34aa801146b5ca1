package dev.steward.workbench;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How the user left the window.
 *
 * @param last the last connection, as {@link Profiles#remembering} gives it
 * @param sizes the positions of dividers and the widths of columns, by control
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record WindowLayout(
        @JsonUnwrapped Bounds bounds,
        boolean dark,
        @JsonSetter(nulls = Nulls.SET) @Nullable ObjectNode last,
        Map<String, List<Long>> sizes) {
    public static final WindowLayout NONE =
            new WindowLayout(new Bounds(null, null, null, null, false), false, null, Map.of());

    /** The place and size while the window was not maximized. They are null until it has been closed in that state. */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record Bounds(
            @Nullable Long x,
            @Nullable Long y,
            @Nullable Long width,
            @Nullable Long height,
            boolean maximized) {}
}
