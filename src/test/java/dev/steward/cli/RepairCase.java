package dev.steward.cli;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.steward.profile.ConnectionSettings;
import dev.steward.sql.Sql;
import dev.steward.testing.Scratch;
import dev.steward.testing.TestServers;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Backs up, damages and repairs the table {@code t} of a new database. */
abstract class RepairCase extends CliCase {
    static final String ORDERS =
            "CREATE TABLE $db.t (id UInt64, day Date DEFAULT '2026-03-01', total Int64, note String) ENGINE = MergeTree PARTITION BY toYYYYMM(day) ORDER BY id";
    static final String FILL =
            "INSERT INTO $db.t (id, day, total, note) SELECT number, toDate('2026-01-01') + number % 90, number * 2, concat('n', toString(number)) FROM numbers(3000)";

    @RegisterExtension
    final Scratch embedded = Scratch.onEmbeddedEngine();

    String database;
    String table;

    @BeforeEach
    void createDatabase() {
        database = embedded.database();
        table = database + ".t";
    }

    /** Mutations are waited for. */
    void run(String... statements) {
        embedded.runIn(
                database,
                Stream.of(statements)
                        .map(statement -> statement.matches("(?s)ALTER TABLE \\S+ (DELETE|UPDATE) .*")
                                ? statement + " SETTINGS mutations_sync = 2"
                                : statement)
                        .toArray(String[]::new));
    }

    @Override
    Result connected(String... arguments) {
        return through(TestServers.embedded(), arguments);
    }

    Result through(ConnectionSettings server, String... arguments) {
        environment.put("STEWARD_PASSWORD", server.password().reveal());
        return steward(Stream.concat(Stream.of("--uri", TestServers.uriOf(server)), Stream.of(arguments))
                .toArray(String[]::new));
    }

    void backUp(String... options) {
        Stream<String> usual = Stream.of(
                "backup",
                "create",
                home.resolve("backups").toString(),
                "--name",
                "b",
                "--database",
                database,
                "--rows");
        connected(Stream.concat(usual, Stream.of(options)).toArray(String[]::new))
                .exits(0);
    }

    Result rows(String command, String... options) {
        return connected(argumentsOf(command, options));
    }

    String[] argumentsOf(String command, String... options) {
        return Stream.concat(
                        Stream.of(
                                "--json",
                                "--yes",
                                "rows",
                                command,
                                home.resolve("backups").toString(),
                                "b",
                                table),
                        Stream.of(options))
                .toArray(String[]::new);
    }

    /** The counts that are not 0, such as "missing=5 same=10". */
    String compare(String... options) {
        JsonNode json = rows("compare", options).exits(0).json();
        return Stream.of("missing", "changed", "newer", "ambiguous", "expired", "added", "same")
                .filter(name -> json.path(name).asLong() != 0)
                .map(name -> name + "=" + json.path(name).asLong())
                .collect(joining(" "));
    }

    /** A hash of all values of the rows that follow FROM. */
    String digest(String from) {
        return value(
                "SELECT concat(toString(count()), '/', toString(sum(cityHash64(toString(tuple(*)))))) FROM " + from);
    }

    String value(String query) {
        return embedded.column("SELECT toString((?)) AS v", Sql.foreign(query.replace("$db", database)))
                .get(0);
    }

    int journalSize() {
        return connected("journal", "--json").json().size();
    }
}
