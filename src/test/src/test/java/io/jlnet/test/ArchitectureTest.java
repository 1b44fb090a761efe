package io.jlnet.test;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackages;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.domain.JavaType;
import com.tngtech.archunit.core.domain.properties.HasModifiers;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The rules between the product's packages. */
class ArchitectureTest {
    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(location -> !location.contains("/test-classes/") && !location.contains("-tests.jar"))
            .importPackages("io.jlnet");

    private static final DescribedPredicate<JavaClass> LIBRARY =
            resideOutsideOfPackages("io.jlnet.cli..", "io.jlnet.example..");

    /** All but the named edges, so that a new package starts out under the rule. */
    private static final DescribedPredicate<JavaClass> PROTOCOL_LOGIC = resideInAnyPackage(
                    "io.jlnet.internal..", "io.jlnet.socket.internal.*..", "io.jlnet.o2ib.internal.*..")
            .and(resideOutsideOfPackages(
                    "io.jlnet.internal.ops.control..",
                    "io.jlnet.internal.host..",
                    "io.jlnet.internal.runtime.jvm..",
                    "io.jlnet.internal.ops.doctor..",
                    "io.jlnet.internal.node..",
                    "io.jlnet.internal.rpc..",
                    "io.jlnet.internal.runtime.runner..",
                    "io.jlnet.internal.ops.selftest.load..",
                    "io.jlnet.socket.internal.nio..",
                    "io.jlnet.o2ib.internal.jnr.."))
            .as("are protocol logic");

    @Test
    void everyModuleIsSeen() {
        assertThat(PRODUCT.stream().map(JavaClass::getPackageName).distinct())
                .contains(
                        "io.jlnet.internal.protocol.engine",
                        "io.jlnet.socket.internal.link",
                        "io.jlnet.o2ib.internal.jnr",
                        "io.jlnet.shim.internal",
                        "io.jlnet.cli")
                .noneMatch(name -> name.startsWith("io.jlnet.test") || name.endsWith(".fake"));
    }

    @Test
    void packagesHaveNoCycles() {
        slices().matching("io.(**)").should().beFreeOfCycles().check(PRODUCT);
    }

    /** But for the buffers that a caller makes from files. */
    @Test
    void protocolLogicDoesNoIo() {
        noClasses()
                .that(PROTOCOL_LOGIC.and(named(".*\\.memory\\.(FileSegment|MappedFiles|NodeBuffers)")
                        .negate()))
                .should()
                .dependOnClassesThat(resideInAnyPackage("java.nio.channels..", "java.nio.file..", "jdk.net..")
                        .or(named("java\\.net\\.\\w*Socket|java\\.io\\.(RandomAccess)?File\\w*"))
                        .or(resideInAnyPackage("io.jlnet.socket.internal.nio..", "io.jlnet.o2ib.internal.jnr..")))
                .check(PRODUCT);
    }

    /** The loop may ask which thread calls it, but nothing more. */
    @Test
    void protocolLogicOwnsNoThreadAndNeverSleeps() {
        noClasses()
                .that(PROTOCOL_LOGIC)
                .should()
                .accessTargetWhere(member("java\\.lang\\.Thread\\.(?!currentThread).*|java\\.lang\\.Object\\.wait"
                        + "|java\\.util\\.concurrent\\.TimeUnit\\.sleep|.*CompletableFuture\\.(?!complete)\\w+Async"))
                .orShould()
                .dependOnClassesThat(named("java\\.util\\.Timer|io\\.jlnet\\.internal\\.runtime\\.runner\\..*"
                        + "|java\\.util\\.concurrent\\.(Executors|\\w*ExecutorService|\\w*Pool\\w*|locks\\..*)"))
                .check(PRODUCT);
    }

    @Test
    void protocolLogicReadsNoClock() {
        noClasses()
                .that(PROTOCOL_LOGIC)
                .should()
                .accessTargetWhere(member("java\\.lang\\.System\\.(nanoTime|currentTimeMillis)"
                        + "|java\\.time\\.(\\w+\\.now|Clock\\..*|InstantSource\\..*)|java\\.util\\.Date\\..*"))
                .check(PRODUCT);
    }

    @Test
    void onlyTheBindingUsesJnr() {
        noClasses()
                .that()
                .resideOutsideOfPackage("io.jlnet.o2ib.internal.jnr..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("jnr..", "com.kenai..")
                .check(PRODUCT);
    }

    /** Its other queues need {@code sun.misc.Unsafe}. */
    @Test
    void onlyTheAtomicQueuesOfJcToolsAreUsed() {
        noClasses()
                .should()
                .dependOnClassesThat(
                        resideInAPackage("org.jctools..").and(resideOutsideOfPackages("org.jctools.queues.atomic..")))
                .check(PRODUCT);
    }

    @Test
    void theLibraryLeavesTheProcessToItsOwner() {
        noClasses()
                .that(LIBRARY)
                .should()
                .accessTargetWhere(member("java\\.lang\\.(System\\.exit|Runtime\\.(exit|halt|addShutdownHook))"))
                .orShould()
                .dependOnClassesThat()
                .resideInAnyPackage("sun..", "com.sun..", "jdk.internal..", "ch.qos.logback..")
                .check(PRODUCT);
    }

    @Test
    void theApiMentionsNothingInternal() {
        assertThat(api().flatMap(type -> signatureOf(type)
                        .flatMap(used -> used.getAllInvolvedRawTypes().stream())
                        .filter(used -> used.getName().contains(".internal."))
                        .map(used -> type.getName() + " mentions " + used.getName())))
                .isEmpty();
    }

    @Test
    void theApiHasNoRecord() {
        assertThat(api()).isNotEmpty().noneMatch(JavaClass::isRecord);
    }

    /** The helpers that it shares with the engine know nothing of a node. */
    @Test
    void rpcStandsOnThePublicApi() {
        noClasses()
                .that()
                .resideInAnyPackage("io.jlnet.rpc..", "io.jlnet.internal.rpc..")
                .should()
                .dependOnClassesThat(resideInAPackage("io.jlnet..internal..")
                        .and(resideOutsideOfPackages(
                                "io.jlnet.internal.access",
                                "io.jlnet.internal.rpc..",
                                "io.jlnet.internal.runtime.collections..",
                                "io.jlnet.internal.runtime.jvm..",
                                "io.jlnet.internal.runtime.log..",
                                "io.jlnet.internal.runtime.reuse.."))
                        .and(named(
                                        "io\\.jlnet\\.internal\\.runtime\\.(loop\\.(Admission|ClosedException|Timeouts)|memory\\.MappedFiles)")
                                .negate()))
                .check(PRODUCT);
    }

    private static Stream<JavaClass> api() {
        return PRODUCT.stream().filter(type -> !type.getName().contains(".internal.") && isExposed(type));
    }

    private static boolean isExposed(JavaClass type) {
        return isVisible(type)
                && type.getEnclosingClass().map(ArchitectureTest::isExposed).orElse(true);
    }

    private static boolean isVisible(HasModifiers part) {
        return part.getModifiers().contains(JavaModifier.PUBLIC)
                || part.getModifiers().contains(JavaModifier.PROTECTED);
    }

    private static Stream<JavaType> signatureOf(JavaClass type) {
        List<JavaType> types = new ArrayList<>(type.getInterfaces());
        type.getSuperclass().ifPresent(types::add);
        types.addAll(type.getTypeParameters());
        type.getFields().stream().filter(ArchitectureTest::isVisible).forEach(field -> types.add(field.getType()));
        type.getCodeUnits().stream().filter(ArchitectureTest::isVisible).forEach(unit -> {
            types.add(unit.getReturnType());
            types.addAll(unit.getParameterTypes());
            types.addAll(unit.getTypeParameters());
            types.addAll(unit.getExceptionTypes());
        });
        return types.stream();
    }

    private static DescribedPredicate<JavaClass> named(String pattern) {
        return describe("match " + pattern, type -> type.getName().matches(pattern));
    }

    private static DescribedPredicate<JavaAccess<?>> member(String pattern) {
        Pattern compiled = Pattern.compile(pattern);
        return describe(
                "the target matches " + pattern,
                access -> compiled.matcher(access.getTargetOwner().getName() + "." + access.getName())
                        .matches());
    }
}
