package dev.steward.ssh;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.GeneralSecurityException;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** The first field of a line in {@code known_hosts}, matched as OpenSSH does: against the host and port as one text. */
final class HostPatterns {
    private HostPatterns() {}

    /** @param host bare on port 22, and otherwise {@code [host]:port} */
    static boolean match(String field, String host) throws GeneralSecurityException {
        String name = host.toLowerCase(Locale.ROOT);
        String[] hashed = field.split("\\|", -1);
        if (hashed.length == 4 && hashed[1].equals("1")) {
            Mac mac = Mac.getInstance("HmacSHA1");
            mac.init(new SecretKeySpec(Base64.getDecoder().decode(hashed[2]), "HmacSHA1"));
            return Arrays.equals(
                    mac.doFinal(name.getBytes(UTF_8)), Base64.getDecoder().decode(hashed[3]));
        }
        List<String> patterns = List.of(field.toLowerCase(Locale.ROOT).split(",", -1));
        return patterns.stream().anyMatch(pattern -> fits(pattern, name))
                && patterns.stream().noneMatch(pattern -> pattern.startsWith("!") && fits(pattern.substring(1), name));
    }

    private static boolean fits(String pattern, String name) {
        return name.matches(Pattern.quote(pattern).replace("*", "\\E.*\\Q").replace("?", "\\E.\\Q"));
    }
}
