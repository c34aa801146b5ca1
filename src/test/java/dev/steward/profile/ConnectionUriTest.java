package dev.steward.profile;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.steward.failure.BadInput;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConnectionUriTest {
    @ParameterizedTest
    @CsvSource({
        "clickhouse://, http://localhost:8123, default, '', default",
        "CLICKHOUSE://u:p@ss:w@CH.example:8124/Db, http://ch.example:8124, u, p@ss:w, Db",
        "https://u:a+b%2F%@ch.example, https://ch.example:8443, u, a+b/%, default",
        "clickhouse://u@[::1]:443/db, https://[::1]:443, u, '', db",
        "clickhouse://u@my_host/db?secure=true, https://my_host:8443, u, '', db"
    })
    void resolves(String uri, String url, String user, String password, String database) {
        ConnectionSettings settings = ConnectionUri.parse(uri).toSettings();
        assertThat(List.of(settings.url(), settings.user(), settings.password().reveal(), settings.database()))
                .containsExactly(url, user, password, database);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "u:hunter2@host",
                "clickhouse://u:hunter2/x@host/db",
                "clickhouse://u:hunter2",
                "clickhouse://u:hunter2@host:70000",
                "mysql://u:hunter2@host",
                "http://u:hunter2@a b"
            })
    void rejectsWithoutRepeatingThePassword(String uri) {
        assertThatThrownBy(() -> ConnectionUri.parse(uri).toSettings())
                .isInstanceOf(BadInput.class)
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void aVeryLongAddressIsRefusedWithoutOverflowingTheStack() {
        assertThatThrownBy(() -> ConnectionUri.parse("https://[" + ":".repeat(50_000) + "x]")
                        .toSettings())
                .isInstanceOf(BadInput.class);
    }

    @Test
    void settingsDoNotPrintThePassword() {
        assertThat(ConnectionUri.parse("http://u:hunter2@host").toSettings().toString())
                .doesNotContain("hunter2");
    }
}
