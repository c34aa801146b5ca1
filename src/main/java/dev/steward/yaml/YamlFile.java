package dev.steward.yaml;

import dev.steward.failure.BadInput;
import dev.steward.storage.TextFile;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Compose;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.ReaderException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;

/** A YAML file as its scalars under dotted paths, such as {@code environments.0.name}. Anchors and {@code <<} are resolved. */
public final class YamlFile {
    private static final int LARGEST = 16_000_000;
    private static final int DEEPEST = 100;

    /** Aliases can make a small file stand for any number of values. */
    private static final int MOST_NODES = 2_000_000;

    private final Path file;
    private final Map<String, YamlValue> values = new LinkedHashMap<>();
    private int nodes;

    private YamlFile(Path file) {
        this.file = file;
    }

    /** Nulls are left out. Where a nested and a dotted key name one path, the later wins. */
    public static Map<String, YamlValue> read(Path file) {
        var yaml = new YamlFile(file);
        yaml.compose(TextFile.read(file, LARGEST)).filter(root -> !isNull(root)).ifPresent(root -> {
            if (!(root instanceof MappingNode)) {
                throw yaml.invalid("it does not consist of keys and values", root.getStartMark());
            }
            yaml.flatten("", root, 0);
        });
        return yaml.values;
    }

    /** The values directly or indirectly under a path, by the rest of their paths. */
    public static Map<String, YamlValue> under(String path, Map<String, YamlValue> values) {
        var found = new LinkedHashMap<String, YamlValue>();
        values.forEach((key, value) -> {
            if (key.startsWith(path + ".")) {
                found.put(key.substring(path.length() + 1), value);
            }
        });
        return found;
    }

    /** The library's own messages quote the text, which may hold a password. */
    private Optional<Node> compose(String text) {
        LoadSettings settings = LoadSettings.builder()
                .setCodePointLimit(LARGEST)
                .setMaxAliasesForCollections(MOST_NODES)
                .build();
        try {
            return new Compose(settings).composeString(text);
        } catch (MarkedYamlEngineException e) {
            throw invalid(
                    e.getProblem().replaceFirst("(?s)(undefined alias|undefined tag handle).*", "$1"),
                    e.getProblemMark());
        } catch (ReaderException e) {
            int at = text.indexOf(e.getCodePoint());
            throw invalid(
                    "there is a control character at line "
                            + text.substring(0, at + 1).lines().count() + ", column "
                            + (at - text.lastIndexOf('\n', at)),
                    Optional.empty());
        } catch (YamlEngineException | StackOverflowError e) {
            throw tooComplex();
        }
    }

    private void flatten(String path, Node node, int depth) {
        count(depth);
        String prefix = path.isEmpty() ? "" : path + ".";
        if (node instanceof MappingNode mapping) {
            entriesOf(mapping, depth).forEach((key, value) -> flatten(prefix + key, value, depth + 1));
        } else if (node instanceof SequenceNode sequence) {
            for (int i = 0; i < sequence.getValue().size(); i++) {
                flatten(prefix + i, sequence.getValue().get(i), depth + 1);
            }
        } else if (node instanceof ScalarNode scalar && !isNull(scalar)) {
            int line = scalar.getStartMark().orElseThrow().getLine() + 1;
            values.put(path, new YamlValue(scalar.getValue(), file.getFileName() + ", line " + line));
        } else {
            values.remove(path);
        }
    }

    private Map<String, Node> entriesOf(MappingNode mapping, int depth) {
        count(depth);
        var entries = new LinkedHashMap<String, Node>();
        var own = new HashSet<String>();
        for (NodeTuple entry : mapping.getValue()) {
            if (!(entry.getKeyNode() instanceof ScalarNode key)) {
                continue;
            }
            if (!own.add(key.getValue())) {
                throw invalid("the key " + key.getValue() + " is given twice", key.getStartMark());
            }
            if (key.isPlain() && key.getValue().equals("<<")) {
                Node value = entry.getValueNode();
                for (Node source : value instanceof SequenceNode several ? several.getValue() : List.of(value)) {
                    if (!(source instanceof MappingNode merged)) {
                        throw invalid("<< is not followed by keys and values", key.getStartMark());
                    }
                    entriesOf(merged, depth + 1).forEach(entries::putIfAbsent);
                }
            } else {
                entries.put(key.getValue(), entry.getValueNode());
            }
        }
        return entries;
    }

    private void count(int depth) {
        if (depth > DEEPEST || ++nodes > MOST_NODES) {
            throw tooComplex();
        }
    }

    private static boolean isNull(Node node) {
        return node instanceof ScalarNode scalar
                && scalar.isPlain()
                && scalar.getValue().matches("|~|null|Null|NULL");
    }

    private BadInput tooComplex() {
        return invalid("it is nested more than " + DEEPEST + " deep, or expands to too many values", Optional.empty());
    }

    private BadInput invalid(String reason, Optional<Mark> place) {
        return new BadInput(
                file + " is not valid YAML: " + reason
                        + place.map(mark -> " at line " + (mark.getLine() + 1) + ", column " + (mark.getColumn() + 1))
                                .orElse("")
                        + ".",
                "Correct the file, and try again.");
    }
}
