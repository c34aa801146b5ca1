package dev.steward.archive.chbackup;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steward.archive.AccessScript;
import dev.steward.archive.Repository;
import dev.steward.storage.Content;
import dev.steward.storage.FolderStorage;
import dev.steward.testing.Scratch;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class AccessScriptTest {
    private static final String ROLE = "11111111-1111-4111-8111-111111111111";
    private static final String USER = "22222222-2222-4222-8222-222222222222";
    private static final String PROFILE = "33333333-3333-4333-8333-333333333333";

    @RegisterExtension
    final Scratch scratch = Scratch.onMainServer();

    @TempDir
    Path folder;

    @Test
    void entitiesBecomeStatementsThatTheServerParses() {
        var storage = new FolderStorage(folder);
        String catalogue = """
{"meta": {"state": "created"}, "access_controls": {"acl_ids": ["%s", "%s", "%s"],
 "acl_meta": {"0": {"name": "ann", "char": "U"}, "1": {"name": "read only", "char": "R"}, "2": {"name": "small", "char": "S"}}}}""".formatted(USER, ROLE, PROFILE);
        Stream.of("b/backup_struct.json", "b/backup_light_struct.json")
                .forEach(key -> storage.write(key, Content.of(catalogue)));
        storage.write(
                "b/access_control/access_control.tar",
                out -> StatementTar.write(
                        Map.of(
                                USER + ".sql",
                                        "ATTACH USER ann IDENTIFIED WITH no_password DEFAULT ROLE ID('" + ROLE
                                                + "');\nATTACH GRANT ID('" + ROLE + "') TO ann;\n",
                                ROLE + ".sql",
                                        "ATTACH ROLE `read only` SETTINGS PROFILE ID('" + PROFILE
                                                + "');\nATTACH GRANT SELECT ON shop.* TO `read only`;\n",
                                PROFILE + ".sql",
                                        "ATTACH SETTINGS PROFILE small SETTINGS max_threads = 1 TO ID('" + ROLE
                                                + "');\n"),
                        Instant.EPOCH,
                        out));

        String script = AccessScript.of(Repository.inFolder(folder).open("b"));

        assertThat(script).isEqualTo("""
CREATE SETTINGS PROFILE small SETTINGS max_threads = 1;
CREATE ROLE `read only` SETTINGS PROFILE `small`;
CREATE USER ann IDENTIFIED WITH no_password DEFAULT ROLE `read only`;
ALTER SETTINGS PROFILE `small` TO `read only`;
GRANT SELECT ON shop.* TO `read only`;
GRANT `read only` TO ann;
""");
        assertThat(script.lines())
                .allSatisfy(statement -> assertThat(scratch.column("SELECT formatQuery(?) AS v", statement))
                        .hasSize(1));
    }
}
