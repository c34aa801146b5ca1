package dev.steward.meltano.project;

import dev.steward.failure.BadInput;
import dev.steward.failure.FileFailure;
import dev.steward.yaml.YamlFile;
import dev.steward.yaml.YamlValue;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.PatternSyntaxException;
import java.util.stream.StreamSupport;

/** Reads {@code meltano.yml} and the files that it includes. Values in included files win. */
final class ProjectFiles {
    private ProjectFiles() {}

    static Map<String, YamlValue> read(Path root) {
        Path main = root.resolve("meltano.yml");
        if (!Files.exists(main)) {
            throw new BadInput("There is no meltano.yml in " + root + ".", "Choose the folder that holds that file.");
        }
        Map<String, YamlValue> values = YamlFile.read(main);
        var included = new LinkedHashSet<Path>();
        YamlFile.under("include_paths", values)
                .values()
                .forEach(pattern -> collect(root, List.of(pattern.text().split("/", -1)), included));
        included.remove(main);
        included.forEach(file -> values.putAll(YamlFile.read(file)));
        return values;
    }

    /** Works like Python's {@code Path.glob}, in which {@code **} also matches no folder at all. */
    private static void collect(Path at, List<String> pattern, Set<Path> found) {
        if (pattern.isEmpty()) {
            if (Files.isRegularFile(at)) {
                found.add(at.normalize());
            }
            return;
        }
        String segment = pattern.get(0);
        List<String> rest = pattern.subList(1, pattern.size());
        if (segment.equals("**")) {
            collect(at, rest, found);
            children(at, "*").stream()
                    .filter(child -> Files.isDirectory(child, LinkOption.NOFOLLOW_LINKS))
                    .forEach(child -> collect(child, pattern, found));
        } else if (segment.matches("\\.{0,2}")) {
            collect(at.resolve(segment), rest, found);
        } else {
            children(at, segment.replaceAll("[{}\\\\]", "\\\\$0")).forEach(child -> collect(child, rest, found));
        }
    }

    private static List<Path> children(Path folder, String glob) {
        if (!Files.isDirectory(folder) || !Files.isReadable(folder)) {
            return List.of();
        }
        try (DirectoryStream<Path> children = Files.newDirectoryStream(folder, glob)) {
            return StreamSupport.stream(children.spliterator(), false).sorted().toList();
        } catch (PatternSyntaxException e) {
            throw new BadInput(
                    "include_paths has a pattern that cannot be read: " + glob, "Correct the pattern in meltano.yml.");
        } catch (IOException e) {
            throw new FileFailure("read", folder, e);
        }
    }
}
