package dev.steward.profile;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.steward.failure.BadInput;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PastedConnectionTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            CH.example                                                         | http://ch.example:8123   | default | ``    | default
            dba@ch.example:8124/shop                                           | http://ch.example:8124   | dba     | ``    | shop
            ::1                                                                | http://[::1]:8123        | default | ``    | default
            [::1]:8443                                                         | https://[::1]:8443       | default | ``    | default
            "clickhouses://u:p%3F@h/db"                                        | https://h:8443           | u       | p?    | db
            clickhouse+http://u:p@h:81/db?protocol=https                       | https://h:81             | u       | p     | db
            jdbc:clickhouse://h:8124/db?user=u&password=p@ss%26&ssl=true       | https://h:8124           | u       | p@ss& | db
            clickhouse://u:p@h/db?secure                                       | https://h:8443           | u       | p     | db
            clickhouse://u:p@h?s                                               | https://h:8443           | u       | p     | default
            clickhouse://u:p@h?s&database=db                                   | https://h:8443           | u       | p     | db
            clickhouse://u:p@h/db?TLS                                          | https://h:8443           | u       | p     | db
            clickhousedb://u:p@h/db?interface=https                            | https://h:8443           | u       | p     | db
            jdbc:ch:https://h?database=db                                      | https://h:8443           | default | ``    | db
            http://h:8123/play?user=u                                          | http://h:8123            | u       | ``    | default
            x1.eu-west-1.aws.clickhouse.cloud                                  | https://x1.eu-west-1.aws.clickhouse.cloud:8443 | default | `` | default
            curl --user 'u:p w:x' --data-binary 'SELECT 1' https://h:8443      | https://h:8443           | u       | p w:x | default
            curl --user 'default:<password>' https://h:8443                    | https://h:8443           | default | ``    | default
            $ ./clickhouse client --host h --secure --password 'p' --user=u -d db | https://h:8443        | u       | p     | db
            clickhouse-client -h h --password --port 9000                      | http://h:9000            | default | ``    | default
            """)
    void fillsIn(String text, String url, String user, String password, String database) {
        ConnectionSettings settings = PastedConnection.parse(text);

        assertThat(List.of(settings.url(), settings.user(), settings.password().reveal(), settings.database()))
                .containsExactly(url, user, password, database);
    }

    @Test
    void takesCertificatesFromAJdbcUrl() {
        ConnectionSettings settings =
                PastedConnection.parse("jdbc:clickhouse://h/db?sslrootcert=ca.pem&sslcert=me.pem&sslkey=me.key");

        assertThat(settings.secure()).isTrue();
        assertThat(Stream.of(
                                settings.tls().authority(),
                                settings.tls().certificate(),
                                settings.tls().key())
                        .map(Path::getFileName)
                        .map(Path::toString))
                .containsExactly("ca.pem", "me.pem", "me.key");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "jdbc:mysql://u:hunter2@h",
                "clickhouse://u:hunter2?a=b@h",
                "u:hunter2",
                "my password is hunter2",
                "curl -u u:hunter2",
                "jdbc:ch://a:1,b:2/db?password=hunter2"
            })
    void rejectsWithoutRepeatingThePassword(String text) {
        assertThatThrownBy(() -> PastedConnection.parse(text))
                .isInstanceOf(BadInput.class)
                .hasMessageNotContaining("hunter2");
    }

    @ParameterizedTest
    @CsvSource({"me@bastion, me@bastion", "ssh://me@corp@Bastion:2222, me@corp@bastion:2222", "me@[::1]:22, me@[::1]"})
    void readsAnSshServer(String text, String login) {
        assertThat(SshSettings.parse(text, null).login()).isEqualTo(login);
    }

    @ParameterizedTest
    @ValueSource(strings = {"me:hunter2@bastion", "bastion:0", "bastion:99999999999", "a b"})
    void rejectsAnSshServer(String text) {
        assertThatThrownBy(() -> SshSettings.parse(text, null))
                .isInstanceOf(BadInput.class)
                .hasMessageNotContaining("hunter2");
    }
}
