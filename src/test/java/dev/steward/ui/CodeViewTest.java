package dev.steward.ui;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steward.sql.Secrets;
import dev.steward.testing.Fx;
import dev.steward.ui.control.CodeView;
import dev.steward.ui.control.Syntax;
import java.util.concurrent.TimeoutException;
import javafx.scene.Parent;
import javafx.scene.control.Button;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CodeViewTest {
    private static final String ENGINE = "ENGINE = MySQL('db:3306', 'shop', 'orders', 'reader', 'hunter2');\n";

    /** The first page would end after 20,000 characters, which is between the engine's name and its password. */
    @ParameterizedTest
    @ValueSource(strings = {"SELECT 1;\n", "/* wide */"})
    void aPageNeverBeginsBetweenASecretAndWhatShowsItToBeOne(String filler) throws TimeoutException {
        String text = filler.repeat(1995) + "CREATE TABLE t (n UInt8) " + ENGINE + "SELECT 2;\n".repeat(50);
        Fx.start();

        String shown = Fx.get(() -> {
            var view = new CodeView(Syntax.SQL);
            view.textProperty().set(text);
            String first = view.shownText();
            var pager = (Parent) view.lookup(".pager");
            ((Button) pager.getChildrenUnmodifiable().get(1)).fire();
            return first + view.shownText();
        });

        assertThat(shown.replace("\n", ""))
                .doesNotContain("hunter2")
                .isEqualTo(Secrets.masked(text).replace("\n", ""));
    }
}
