package dev.steward.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.PrettyPrinter;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.MinimalPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.POJONode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.fasterxml.jackson.databind.util.RawValue;
import dev.steward.text.Utf8;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.Collection;
import java.util.Map;
import java.util.function.Function;
import org.apache.commons.io.function.IOConsumer;

/** Builds and writes JSON trees. It uses no ObjectMapper, whose start-up would slow down every short command. */
public final class JsonWriter {
    private static final JsonFactory GENERATORS =
            JsonFactory.builder().disable(JsonWriteFeature.WRITE_HEX_UPPER_CASE).build();

    private static final Separators SEPARATORS = Separators.createDefaultInstance()
            .withObjectFieldValueSpacing(Separators.Spacing.AFTER)
            .withObjectEmptySeparator("")
            .withArrayEmptySeparator("");

    private JsonWriter() {}

    public static ObjectNode object() {
        return JsonNodeFactory.instance.objectNode();
    }

    public static ArrayNode array() {
        return JsonNodeFactory.instance.arrayNode();
    }

    public static <T> ArrayNode array(Collection<T> items, Function<T, ? extends JsonNode> toJson) {
        ArrayNode array = array();
        items.forEach(item -> array.add(toJson.apply(item)));
        return array;
    }

    public static ArrayNode strings(Collection<?> items) {
        return array(items, item -> TextNode.valueOf(item.toString()));
    }

    /** One line of ASCII, which survives any locale and keeps lone surrogates. */
    public static String compact(JsonNode document) {
        return write(document, new MinimalPrettyPrinter(), true);
    }

    /** One line of ASCII, spaced as Python writes it. */
    public static String spaced(JsonNode document) {
        return write(document, pythonSpacing(), true);
    }

    /** Indented ASCII, for programs and people alike. */
    public static String indented(JsonNode document) {
        return write(document, indentation(), true);
    }

    /** Writes an array as {@link #indented(JsonNode)} would, with one item in memory at a time. The writer stays open. */
    public static <T> void indented(Collection<T> items, Function<T, JsonNode> toJson, Writer out) {
        generate(out, indentation(), true, generator -> {
            generator.writeStartArray();
            for (T item : items) {
                write(toJson.apply(item), generator);
            }
            generator.writeEndArray();
        });
    }

    /** Indented, without escapes for non-ASCII letters: for the screen. */
    public static String readable(JsonNode document) {
        String text = write(document, indentation(), false);
        // A lone surrogate would not survive an editor or a clipboard.
        return Utf8.isWellFormed(text) ? text : indented(document);
    }

    private static String write(JsonNode document, PrettyPrinter layout, boolean ascii) {
        var text = new StringWriter();
        generate(text, layout, ascii, generator -> write(document, generator));
        return text.toString();
    }

    private static void generate(Writer out, PrettyPrinter layout, boolean ascii, IOConsumer<JsonGenerator> writing) {
        try (JsonGenerator generator =
                GENERATORS.createGenerator(out).disable(JsonGenerator.Feature.AUTO_CLOSE_TARGET)) {
            generator.configure(JsonWriteFeature.ESCAPE_NON_ASCII.mappedFeature(), ascii);
            generator.setPrettyPrinter(layout);
            writing.accept(generator);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void write(JsonNode node, JsonGenerator generator) throws IOException {
        switch (node.getNodeType()) {
            case OBJECT -> {
                generator.writeStartObject();
                for (Map.Entry<String, JsonNode> property : node.properties()) {
                    generator.writeFieldName(property.getKey());
                    write(property.getValue(), generator);
                }
                generator.writeEndObject();
            }
            case ARRAY -> {
                generator.writeStartArray();
                for (JsonNode element : node) {
                    write(element, generator);
                }
                generator.writeEndArray();
            }
            case STRING -> generator.writeString(node.textValue());
            case POJO ->
                generator.writeRawValue(
                        ((RawValue) ((POJONode) node).getPojo()).rawValue().toString());
            default -> generator.writeRawValue(node.asText());
        }
    }

    private static DefaultPrettyPrinter indentation() {
        var indenter = new DefaultIndenter("  ", "\n");
        return new DefaultPrettyPrinter(SEPARATORS).withObjectIndenter(indenter).withArrayIndenter(indenter);
    }

    private static DefaultPrettyPrinter pythonSpacing() {
        Separators separators = SEPARATORS
                .withObjectEntrySpacing(Separators.Spacing.AFTER)
                .withArrayValueSpacing(Separators.Spacing.AFTER);
        return new DefaultPrettyPrinter(separators).withObjectIndenter(null).withArrayIndenter(null);
    }
}
