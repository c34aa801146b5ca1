package dev.steward.testing;

import dev.steward.failure.Action;
import dev.steward.failure.Failure;
import java.util.List;
import org.assertj.core.api.Condition;

public final class Remedies {
    private Remedies() {}

    public static Condition<Throwable> offering(Action... actions) {
        return new Condition<>(
                thrown -> thrown instanceof Failure failure
                        && failure.remedy().actions().containsAll(List.of(actions)),
                "a failure that offers %s",
                List.of(actions));
    }
}
