package dev.steward.yaml;

/**
 * A scalar as it is spelled.
 *
 * @param origin "meltano.yml, line 4"
 */
public record YamlValue(String text, String origin) {
    /** The text is left out because it may be a password. */
    @Override
    public String toString() {
        return origin;
    }
}
