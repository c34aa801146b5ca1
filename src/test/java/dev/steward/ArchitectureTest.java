package dev.steward;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.library.GeneralCodingRules;
import dev.steward.clickhouse.Session;
import dev.steward.job.Job;
import dev.steward.sql.Sql;
import dev.steward.ui.jobs.JobRunner;
import dev.steward.workbench.Workbench;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Holds the code to {@code docs/architecture.md}. */
class ArchitectureTest {
    private static final JavaClasses CODE = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("dev.steward");

    /** From the top down. A package may use only those on lower lines. */
    private static final List<List<String>> LAYERS = List.of(
            List.of("app"),
            List.of("ui", "cli"),
            List.of("workbench"),
            List.of("sandbox"),
            List.of("protect"),
            List.of("activity"),
            List.of("serverside"),
            List.of("repair"),
            List.of("restore"),
            List.of("backup", "extract"),
            List.of("meltano", "ingest", "access"),
            List.of("archive", "journal", "engine"),
            List.of("table"),
            List.of("rows"),
            List.of("schema", "yaml", "diagnostics"),
            List.of("clickhouse"),
            List.of("tls", "ssh", "keychain"),
            List.of("storage", "desktop"),
            List.of("sql", "profile"),
            List.of("job"),
            List.of("json"),
            List.of("failure", "text"));

    @Test
    void everyPackageHasALayer() {
        assertThat(CODE.stream().map(ArchitectureTest::topPackageOf).collect(toSet()))
                .containsExactlyInAnyOrderElementsOf(
                        LAYERS.stream().flatMap(List::stream).toList());
    }

    @Test
    void importsRunDownward() {
        var notBelow = new ArrayList<String>();
        for (List<String> layer : LAYERS) {
            notBelow.addAll(layer);
            for (String name : layer) {
                String[] forbidden = notBelow.stream()
                        .filter(other -> !other.equals(name))
                        .map(ArchitectureTest::tree)
                        .toArray(String[]::new);
                noClasses()
                        .that()
                        .resideInAPackage(tree(name))
                        .should()
                        .dependOnClassesThat()
                        .resideInAnyPackage(forbidden)
                        .check(CODE);
            }
        }
    }

    /** Not even the model in {@code archive} names a format, and only a format names the encryption. */
    @Test
    void backupFormatsStayBehindTheModel() {
        noClasses()
                .that()
                .resideOutsideOfPackage("dev.steward.archive.*..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("dev.steward.archive.*..")
                .check(CODE);
    }

    @Test
    void thereAreNoCycles() {
        slices().matching("dev.steward.(**)").should().beFreeOfCycles().check(CODE);
    }

    @ParameterizedTest
    @CsvSource({
        "javafx.., ui",
        "picocli.., cli",
        "com.cronutils.., protect",
        "com.clickhouse.., clickhouse",
        "com.sun.jna.., engine keychain",
        "org.apache.sshd.., ssh",
        "org.freedesktop.., keychain",
        "software.amazon.., storage",
        "org.bouncycastle.., archive tls"
    })
    void aLibraryStaysInItsPackage(String library, String owners) {
        noClasses()
                .that()
                .resideOutsideOfPackages(
                        Stream.of(owners.split(" ")).map(ArchitectureTest::tree).toArray(String[]::new))
                .should()
                .dependOnClassesThat()
                .resideInAPackage(library)
                .check(CODE);
    }

    @Test
    void viewModelsKnowNoControls() {
        noClasses()
                .that()
                .haveSimpleNameEndingWith("Model")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("javafx.scene..", "javafx.stage..", "javafx.fxml..", tree("ui.control"))
                .check(CODE);
    }

    @Test
    void viewModelsGetTheFeaturesThatTheyNeedAndNotTheWorkbench() {
        noClasses()
                .that()
                .resideInAPackage(tree("ui"))
                .and()
                .haveNameNotMatching(".*\\.ui\\.shell\\.(StewardWindow|MainWindow|Workspace)")
                .should()
                .dependOnClassesThat()
                .belongToAnyOf(Workbench.class)
                .check(CODE);
    }

    @Test
    void viewsDoNoWork() {
        noClasses()
                .that()
                .resideInAPackage(tree("ui"))
                .and()
                .haveSimpleNameEndingWith("View")
                .should()
                .dependOnClassesThat()
                .belongToAnyOf(Job.class, JobRunner.class, Session.class, Workbench.class, Files.class)
                .check(CODE);
    }

    @Test
    void frontEndsSendNoStatementsOfTheirOwn() {
        noClasses()
                .that()
                .resideInAnyPackage(tree("ui"), tree("cli"))
                .should()
                .callMethod(Session.class, "execute", Sql.class)
                .check(CODE);
    }

    @Test
    void onlyEntryPointsUseTheStandardStreams() {
        noClasses()
                .that()
                .haveSimpleNameNotEndingWith("Main")
                .should(GeneralCodingRules.ACCESS_STANDARD_STREAMS)
                .check(CODE);
    }

    private static String topPackageOf(JavaClass type) {
        return type.getPackageName().replaceFirst("dev\\.steward\\.([^.]+).*", "$1");
    }

    private static String tree(String name) {
        return "dev.steward." + name + "..";
    }
}
