package dev.steward.ingest.access;

import dev.steward.failure.BadInput;
import dev.steward.sql.Sql;
import java.util.List;
import java.util.regex.Pattern;

/** The hosts from which a user may log in. */
final class Hosts {

    private static final Pattern IP4 =
            Pattern.compile("((25[0-5]|2[0-4]\\d|1?\\d?\\d)\\.){3}(25[0-5]|2[0-4]\\d|1?\\d?\\d)(/(3[0-2]|[12]?\\d))?");
    private static final Pattern IP6 =
            Pattern.compile("(?=.*::|(.*:){7})\\p{XDigit}{0,4}(:\\p{XDigit}{0,4}){2,7}(/(12[0-8]|1[01]\\d|\\d?\\d))?");
    private static final Pattern NAME = Pattern.compile("(?=.*[A-Za-z%])[\\w%-]+(\\.[\\w%-]+)*");

    private Hosts() {}

    /** Returns no clause for an empty list, which allows every host. */
    static Sql clause(List<String> hosts) {
        return hosts.isEmpty()
                ? Sql.of("")
                : Sql.of(
                        "\n  HOST ?",
                        Sql.join(", ", hosts.stream().map(Hosts::limit).toList()));
    }

    private static Sql limit(String host) {
        if (IP4.matcher(host).matches() || IP6.matcher(host).matches()) {
            return Sql.of("IP ?", host);
        }
        if (!NAME.matcher(host).matches()) {
            throw new BadInput(
                    "\"" + host + "\" is not an address, a network or a host name.",
                    "Write it like 203.0.113.7, 10.0.0.0/8, etl.example.com or %.example.com.");
        }
        return Sql.of(host.contains("%") ? "LIKE ?" : "NAME ?", host);
    }
}
