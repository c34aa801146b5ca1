package dev.steward.archive;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import dev.steward.sql.Quote;
import dev.steward.sql.Token;
import dev.steward.sql.Tokenizer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** A backup's users, roles, profiles, quotas and row policies as SQL that a server accepts. Other tools store them as ATTACH statements that refer to each other by UUID. */
public final class AccessScript {

    private final Backup backup;
    private final Map<String, AccessEntity> byUuid = new HashMap<>();
    private final Map<String, List<AccessEntity>> byName;
    private final Set<AccessEntity> visited = new HashSet<>();
    private final List<String> creations = new ArrayList<>();
    private final List<String> afterwards = new ArrayList<>();

    private AccessScript(Backup backup) {
        this.backup = backup;
        backup.access().forEach(entity -> byUuid.put(entity.uuid(), entity));
        byName = backup.access().stream().collect(groupingBy(AccessEntity::name));
    }

    /** The script contains password hashes. */
    public static String of(Backup backup) {
        var script = new AccessScript(backup);
        backup.access().stream()
                .filter(entity -> !entity.inConfiguration())
                .sorted(Comparator.comparing(AccessEntity::kind).thenComparing(AccessEntity::name))
                .forEach(script::add);
        return Stream.concat(script.creations.stream(), script.afterwards.stream())
                        .map(statement -> statement + ";\n")
                        .collect(joining())
                + script.ofConfiguration();
    }

    private String ofConfiguration() {
        List<String> lines = backup.access().stream()
                .filter(AccessEntity::inConfiguration)
                .flatMap(entity -> backup.statementOf(entity).lines())
                .toList();
        String heading = "-- These were declared in the server's XML configuration:\n-- ";
        return lines.isEmpty() ? "" : heading + String.join("\n-- ", lines) + "\n";
    }

    private void add(AccessEntity entity) {
        if (entity.inConfiguration() || !visited.add(entity)) {
            return;
        }
        var statement = new ArrayList<Token>();
        for (Token token : Tokenizer.tokenize(backup.statementOf(entity) + "\n;")) {
            if (!token.is(";")) {
                statement.add(token);
            } else {
                addStatement(entity, statement);
                statement.clear();
            }
        }
    }

    private void addStatement(AccessEntity entity, List<Token> statement) {
        List<Token> tokens = statement.stream()
                .dropWhile(first -> !first.isSignificant() || first.is("ATTACH") || first.is("CREATE"))
                .toList();
        if (tokens.isEmpty()) {
            return;
        }
        if (tokens.get(0).is("GRANT") || tokens.get(0).is("REVOKE")) {
            afterwards.add(withNames(tokens, false));
            return;
        }
        // A profile may be assigned to a role that itself refers to the profile, so the assignment comes last.
        int holders = entity.kind() == AccessEntity.Kind.SETTINGS_PROFILE
                ? (int) tokens.stream().takeWhile(token -> !token.is("TO")).count()
                : tokens.size();
        String creation = "CREATE " + withNames(tokens.subList(0, holders), true);
        creations.add(creation);
        if (holders < tokens.size()) {
            afterwards.add("ALTER SETTINGS PROFILE " + Quote.name(entity.name()) + " "
                    + withNames(tokens.subList(holders, tokens.size()), false));
        }
    }

    /** A UUID that the backup does not know, such as that of a profile in users.xml, stays as it is. */
    private String withNames(List<Token> tokens, boolean neededFirst) {
        var text = new StringBuilder();
        for (int at = 0; at < tokens.size(); at++) {
            AccessEntity named = Token.spell(tokens, at, "ID", "(") && Token.spell(tokens, at + 3, ")")
                    ? byUuid.get(tokens.get(at + 2).value())
                    : null;
            if (named == null) {
                if (neededFirst && tokens.get(at).kind() == Token.Kind.QUOTED_NAME) {
                    byName.getOrDefault(tokens.get(at).value(), List.of()).forEach(this::add);
                }
                text.append(tokens.get(at).text());
                continue;
            }
            if (neededFirst) {
                add(named);
            }
            text.append(Quote.name(named.name()));
            at += 3;
        }
        return text.toString().strip();
    }
}
