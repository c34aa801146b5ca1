package dev.steward.meltano.project;

import static java.util.Objects.requireNonNullElse;

import dev.steward.failure.BadInput;
import dev.steward.yaml.YamlFile;
import dev.steward.yaml.YamlValue;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The places where Meltano looks for a setting. The first place that has the setting wins, even with an empty value.
 */
final class SettingSources {
    private static final String ENVIRONMENT = "MELTANO_ENVIRONMENT";
    private static final Pattern VARIABLE = Pattern.compile("(\\\\)?\\$(?:\\{(\\w+)}|([A-Z][A-Z0-9_]*))");

    private final Map<String, SourcedValue> variables = new HashMap<>();
    private final Map<String, YamlValue> yaml;
    private final Set<String> warnings = new LinkedHashSet<>();

    private SettingSources(Map<String, YamlValue> yaml) {
        this.yaml = yaml;
    }

    static SettingSources of(Map<String, String> process) {
        var sources = new SettingSources(Map.of());
        sources.addProcess(process);
        return sources;
    }

    static SettingSources of(MeltanoProject project, Map<String, String> process) {
        Path root = project.root();
        var sources = new SettingSources(ProjectFiles.read(root));
        Path envFile = root.resolve(requireNonNullElse(project.envFile(), Path.of(".env")));
        if (project.envFile() != null || Files.isRegularFile(envFile)) {
            sources.variables.putAll(DotEnv.read(envFile, process, sources.warnings::add));
        }
        sources.addProcess(process);
        sources.addProcess(Map.of("MELTANO_PROJECT_ROOT", root.toString()));
        if (!project.environment().isEmpty()) {
            sources.addProcess(Map.of(ENVIRONMENT, project.environment()));
        }
        YamlFile.under("env", sources.yaml)
                .forEach((name, value) ->
                        sources.variables.put(name, new SourcedValue(value.text(), "env: in " + value.origin())));
        sources.warnOfEnvironmentBlocks();
        return sources;
    }

    MeltanoSettings resolve() {
        var found = new EnumMap<Setting, SourcedValue>(Setting.class);
        for (Setting setting : Setting.values()) {
            Optional.ofNullable(variables.get(setting.variable()))
                    .or(() -> fromYaml(setting))
                    .ifPresent(value -> found.put(setting, value));
        }
        return new Overrides(found, warnings).applyToUri();
    }

    private void addProcess(Map<String, String> process) {
        process.forEach((name, value) -> variables.put(name, new SourcedValue(value, "variable " + name)));
    }

    private Optional<SourcedValue> fromYaml(Setting setting) {
        return Optional.ofNullable(yaml.get(setting.key()))
                .map(value -> new SourcedValue(
                        VARIABLE.matcher(value.text())
                                .replaceAll(use -> Matcher.quoteReplacement(expansionOf(use, setting, value.origin()))),
                        value.origin()))
                .filter(expanded -> !expanded.value().isEmpty());
    }

    private String expansionOf(MatchResult use, Setting setting, String origin) {
        if (use.group(1) != null) {
            return use.group().substring(1);
        }
        String name = requireNonNullElse(use.group(2), use.group(3));
        SourcedValue variable = variables.get(name);
        if (variable != null) {
            return variable.value();
        }
        // Without braces, the name may be part of a password, so the message does not quote it.
        boolean perhapsLiteral = use.group(2) == null && (setting == Setting.PASSWORD || setting == Setting.URI);
        String problem = "The " + setting.word() + " in " + origin
                + (perhapsLiteral
                        ? " has a $ before a capital letter, which Meltano takes for a variable that"
                        : " uses ${" + name + "}, which")
                + " is not set.";
        String advice = perhapsLiteral
                ? "If the $ belongs to the password, write \\$."
                : name.equals(ENVIRONMENT)
                        ? "meltano run sets this variable from default_environment, but meltano state list does not, so the two commands can use different tables. Choose an environment."
                        : "Set the variable, or add it to .env.";
        if (isStrict()) {
            throw new BadInput(problem + " Under ff.strict_env_var_mode that is an error.", advice);
        }
        warnings.add(problem + " The variable is treated as empty. " + advice);
        return "";
    }

    private boolean isStrict() {
        return Optional.ofNullable(variables.get("MELTANO_FF_STRICT_ENV_VAR_MODE"))
                .map(SourcedValue::value)
                .or(() ->
                        Optional.ofNullable(yaml.get("ff.strict_env_var_mode")).map(YamlValue::text))
                .filter(Overrides::isTrue)
                .isPresent();
    }

    private void warnOfEnvironmentBlocks() {
        YamlFile.under("environments", yaml).entrySet().stream()
                .filter(entry ->
                        entry.getKey().matches("\\d+\\.(env\\.MELTANO_STATE_BACKEND_|config\\.state_backend\\.).*"))
                .findFirst()
                .ifPresent(entry -> warnings.add("An environment sets the state backend in "
                        + entry.getValue().origin() + ". Meltano ignores that, and so does Steward."));
    }
}
