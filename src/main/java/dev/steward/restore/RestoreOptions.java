package dev.steward.restore;

/**
 * What the user has decided about rows that the server restores by itself.
 *
 * @param acceptLoss as {@link RestoreRequest.Consent#LOSS}
 */
public record RestoreOptions(boolean acceptLoss, boolean withoutTtl, boolean dropExpired) {
    public RestoreOptions {
        if (withoutTtl && dropExpired) {
            throw RestoreRequest.bothWaysWithExpired();
        }
    }
}
