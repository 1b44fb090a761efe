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
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The rules between the product's packages. */
class ArchitectureTest {
    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(location -> !location.contains("/test-classes/") && !location.contains("-tests.jar"))
            .importPackages("io.jlnet");

    private static final DescribedPredicate<JavaClass> LIBRARY =
            outsideOurPackages("io.jlnet.cli..", "io.jlnet.example..");

    /** Every internal package but the listed ones, so that a new package starts out under the rules. */
    private static final DescribedPredicate<JavaClass> PROTOCOL_LOGIC = inOurPackages(
                    "io.jlnet.internal..", "io.jlnet.socket.internal.*..", "io.jlnet.o2ib.internal.*..")
            .and(outsideOurPackages(
                    "io.jlnet.internal.ops.control..",
                    "io.jlnet.internal.host",
                    "io.jlnet.internal.runtime.jvm..",
                    "io.jlnet.internal.ops.doctor..",
                    "io.jlnet.internal.node",
                    "io.jlnet.internal.rpc..",
                    "io.jlnet.internal.stream..",
                    "io.jlnet.internal.runtime.runner..",
                    "io.jlnet.internal.ops.selftest.load..",
                    "io.jlnet.socket.internal.nio..",
                    "io.jlnet.o2ib.internal.jnr.."))
            .as("are protocol logic");

    /** What each group under {@code internal} may use besides itself, as its {@code package-info} says. */
    private static final Map<String, String> MAY_USE = Map.of(
            "access", "",
            "cause", "lnet",
            "runtime", "lnet internal.cause",
            "host", "lnet internal.cause internal.runtime",
            "driver",
                    "lnet internal.cause internal.runtime internal.host internal.protocol.wire internal.protocol.policy",
            "protocol", "lnet internal.access internal.cause internal.runtime internal.driver",
            "rpc", "lnet rpc internal.access internal.runtime",
            "stream", "lnet stream internal.runtime",
            "node",
                    "lnet internal.cause internal.runtime internal.host internal.driver internal.protocol"
                            + " internal.rpc.server internal.rpc.metrics internal.stream",
            "ops",
                    "lnet internal.cause internal.runtime internal.host internal.driver internal.node"
                            + " internal.protocol.policy internal.protocol.status internal.protocol.wire"
                            + " internal.protocol.routing internal.rpc.metrics");

    static Set<String> groups() {
        return new TreeSet<>(MAY_USE.keySet());
    }

    @Test
    void everyGroupHasARule() {
        assertThat(PRODUCT.stream()
                        .filter(inOurPackages("io.jlnet.internal.."))
                        .map(type -> type.getName().split("\\.", -1)[3]))
                .hasSameElementsAs(groups());
    }

    @ParameterizedTest
    @MethodSource("groups")
    void aGroupUsesOnlyWhatItMay(String group) {
        String[] allowed = Stream.of(
                        ("internal." + group + " " + MAY_USE.get(group)).strip().split(" ", -1))
                .map(name -> "io.jlnet." + name + "..")
                .toArray(String[]::new);
        noClasses()
                .that(inOurPackages("io.jlnet.internal." + group + ".."))
                .should()
                .dependOnClassesThat(inOurPackages("io.jlnet..").and(outsideOurPackages(allowed)))
                .check(PRODUCT);
    }

    @Test
    void theApiPackagesUseNoGroupButAccess() {
        noClasses()
                .that(inOurPackages("io.jlnet.lnet", "io.jlnet.rpc", "io.jlnet.stream"))
                .should()
                .dependOnClassesThat(
                        inOurPackages("io.jlnet..internal..").and(outsideOurPackages("io.jlnet.internal.access")))
                .check(PRODUCT);
    }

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

    /** Except for the buffers that a caller makes from files. */
    @Test
    void protocolLogicDoesNoIo() {
        noClasses()
                .that(PROTOCOL_LOGIC.and(internalClasses(
                                "runtime.memory.FileSegment",
                                "runtime.memory.MappedFiles",
                                "runtime.memory.NodeBuffers")
                        .negate()))
                .should()
                .dependOnClassesThat(resideInAnyPackage("java.nio.channels..", "java.nio.file..", "jdk.net..")
                        .or(named("java\\.net\\.\\w*Socket|java\\.io\\.(RandomAccess)?File\\w*"))
                        .or(inOurPackages("io.jlnet.socket.internal.nio..", "io.jlnet.o2ib.internal.jnr..")))
                .check(PRODUCT);
    }

    /** The loop may ask which thread calls it, and wait for an I/O thread's system call, but nothing more. */
    @Test
    void protocolLogicOwnsNoThreadAndNeverSleeps() {
        noClasses()
                .that(PROTOCOL_LOGIC.and(
                        named("io\\.jlnet\\.socket\\.internal\\.frames\\.Loan").negate()))
                .should()
                .accessTargetWhere(member("java\\.lang\\.Thread\\.(?!currentThread).*|java\\.lang\\.Object\\.wait"
                        + "|java\\.util\\.concurrent\\.TimeUnit\\.sleep|.*CompletableFuture\\.(?!complete)\\w+Async"))
                .orShould()
                .dependOnClassesThat(named("java\\.util\\.Timer"
                                + "|java\\.util\\.concurrent\\.(Executors|\\w*ExecutorService|\\w*Pool\\w*|locks\\..*)")
                        .or(inOurPackages("io.jlnet.internal.runtime.runner..")))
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
                .that(outsideOurPackages("io.jlnet.o2ib.internal.jnr.."))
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
                .that(inOurPackages("io.jlnet.rpc..", "io.jlnet.internal.rpc.."))
                .should()
                .dependOnClassesThat(inOurPackages("io.jlnet..internal..")
                        .and(outsideOurPackages(
                                "io.jlnet.internal.access",
                                "io.jlnet.internal.rpc..",
                                "io.jlnet.internal.runtime.collections..",
                                "io.jlnet.internal.runtime.jvm..",
                                "io.jlnet.internal.runtime.log..",
                                "io.jlnet.internal.runtime.reuse.."))
                        .and(internalClasses(
                                        "runtime.loop.Admission",
                                        "runtime.loop.ClosedException",
                                        "runtime.loop.Timeouts",
                                        "runtime.memory.MappedFiles",
                                        "runtime.memory.Overlap")
                                .negate()))
                .check(PRODUCT);
    }

    @Test
    void streamsStandOnThePublicApi() {
        noClasses()
                .that(inOurPackages("io.jlnet.internal.stream.."))
                .should()
                .dependOnClassesThat(inOurPackages("io.jlnet..internal..")
                        .and(outsideOurPackages(
                                "io.jlnet.internal.stream..",
                                "io.jlnet.internal.runtime.collections..",
                                "io.jlnet.internal.runtime.log..",
                                "io.jlnet.internal.runtime.reuse.."))
                        .and(internalClasses("runtime.loop.Timeouts").negate()))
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

    /** Fails for a pattern that matches no class, so that moving a package cannot empty a rule unnoticed. */
    private static DescribedPredicate<JavaClass> inOurPackages(String... patterns) {
        for (String pattern : patterns) {
            assertThat(PRODUCT.stream().anyMatch(resideInAPackage(pattern)))
                    .as("%s has a class", pattern)
                    .isTrue();
        }
        return resideInAnyPackage(patterns);
    }

    private static DescribedPredicate<JavaClass> outsideOurPackages(String... patterns) {
        return DescribedPredicate.not(inOurPackages(patterns));
    }

    /** Takes names from {@code internal} down, and fails for one that no class has. */
    private static DescribedPredicate<JavaClass> internalClasses(String... names) {
        List<JavaClass> classes = Stream.of(names)
                .map(name -> PRODUCT.get("io.jlnet.internal." + name))
                .toList();
        return describe("are one of " + List.of(names), classes::contains);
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
