package dev.steward.sql;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Hides the strings of a statement that may be credentials, judging by their position. When in doubt, it hides a
 * string.
 */
public final class Secrets {
    public static final String MASK = "[HIDDEN]";

    /** Engines and functions whose first argument is an address or a mode, and whose others may be keys. */
    private static final Pattern CALL = Pattern.compile(
            "(?i)(materialized)?(mysql|postgresql)|mongodb|redis|[jo]dbc|remote(secure)?|externaldistributed|url(cluster)?|(s3|gcs|cosn|oss|azure|iceberg|deltalake|hudi|datalake|arrowflight|ytsaurus)\\w*|(aes_|try)?(en|de)crypt(_mysql)?|hmac");

    private static final Pattern LABEL = Pattern.compile(
            "(?i).*(passw|secret|token|credential|connection_string|access_key|account_key|api_key|auth).*|by|salt|value");
    private static final Pattern INSIDE_ADDRESS =
            Pattern.compile("(?is).*(://[^/@]*:[^/@]*@|(sig|signature|password|pwd|key|token)=).*");

    private Secrets() {}

    public static String masked(String sql) {
        List<Token> tokens = Tokenizer.tokenize(
                Stream.of("://", "?", "headers").anyMatch(sql::contains) ? Addresses.withoutCredentials(sql) : sql);
        var text = new StringBuilder(sql.length());
        var scan = new Scan();
        for (Token token : tokens) {
            text.append(token.isSignificant() && scan.isSecret(token) ? "'" + MASK + "'" : token.text());
        }
        return text.toString();
    }

    private static final class Scan {
        private String label = "";
        private int depth;
        private int callDepth = Integer.MAX_VALUE;
        private boolean pastFirstArgument;
        private boolean inCollection;

        boolean isSecret(Token token) {
            String before = label;
            label = token.isName() ? token.value() : token.is("=") ? label : "";
            inCollection =
                    !token.is(";") && (inCollection || (token.is("COLLECTION") && before.equalsIgnoreCase("NAMED")));
            if (token.is("(") && ++depth < callDepth && CALL.matcher(before).matches()) {
                callDepth = depth;
                pastFirstArgument = false;
            } else if (token.is(")") && depth-- == callDepth) {
                callDepth = Integer.MAX_VALUE;
            }
            pastFirstArgument |= token.is(",");
            return token.isString()
                    && (inCollection
                            || (depth >= callDepth && pastFirstArgument)
                            || LABEL.matcher(before).matches()
                            || INSIDE_ADDRESS.matcher(token.text()).matches());
        }
    }
}
