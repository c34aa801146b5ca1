package dev.steward.profile;

import static java.util.Objects.requireNonNullElse;

/** This build's version. */
public final class Version {
    private Version() {}

    public static String current() {
        return requireNonNullElse(Version.class.getPackage().getImplementationVersion(), "development");
    }
}
