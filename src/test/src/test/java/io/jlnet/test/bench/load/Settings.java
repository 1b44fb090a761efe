package io.jlnet.test.bench.load;

import io.jlnet.NodeBuilder;
import io.jlnet.lnet.Net;
import io.jlnet.lnet.NetConfig;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.stream.IntStream;

/**
 * Node settings as words such as {@code connsPerPeer=2}. Each names a {@code with} method of {@link NetConfig} or a
 * method of {@link NodeBuilder}, and is looked up by reflection so that one program serves every version of jlnet.
 * Colons divide arguments, and a later word wins.
 */
public record Settings(List<String> words) {

    /** Throws if a word is no setting or has a bad value, with no need for a node. */
    public void check() {
        for (String word : words) {
            if (find(NetConfig.class, word).isPresent()) {
                call(NetConfig.of(Net.O2IB, ""), word);
            } else if (find(NodeBuilder.class, word).isPresent()) {
                call(new NodeBuilder(), word);
            } else {
                throw new IllegalArgumentException(word + " is no setting of NetConfig or NodeBuilder");
            }
        }
    }

    public NodeBuilder applyTo(NodeBuilder builder) {
        for (String word : words) {
            if (find(NetConfig.class, word).isPresent()) {
                builder.tune(net -> (NetConfig) call(net, word));
            } else {
                call(builder, word);
            }
        }
        return builder;
    }

    public NetConfig applyTo(NetConfig net) {
        NetConfig result = net;
        for (String word : words) {
            result = (NetConfig) call(result, word);
        }
        return result;
    }

    private static Optional<Method> find(Class<?> type, String word) {
        String name = (type == NetConfig.class ? "with" : "") + word.split("=", 2)[0].replace("_", "");
        return Arrays.stream(type.getMethods())
                .filter(method -> method.getReturnType() == type)
                .filter(method ->
                        method.getName().equalsIgnoreCase(name) && method.getParameterCount() == values(word).length)
                .findFirst();
    }

    private static String[] values(String word) {
        return word.contains("=") ? word.split("=", 2)[1].split(":", -1) : new String[0];
    }

    private static Object call(Object target, String word) {
        Method method = find(target.getClass(), word)
                .orElseThrow(() -> new IllegalArgumentException(
                        word + " is no setting of " + target.getClass().getSimpleName()));
        try {
            return method.invoke(
                    target,
                    IntStream.range(0, method.getParameterCount())
                            .mapToObj(i -> parse(method.getParameterTypes()[i], values(word)[i]))
                            .toArray());
        } catch (RuntimeException e) {
            throw new IllegalArgumentException(word + " has a bad value: " + e.getMessage(), e);
        } catch (ReflectiveOperationException e) {
            throw new IllegalArgumentException(word + ": " + e.getCause(), e);
        }
    }

    private static Object parse(Class<?> type, String text) {
        return switch (type.getSimpleName()) {
            case "int" -> Integer.valueOf(text);
            case "long" -> Long.valueOf(text);
            case "Duration" -> Duration.parse(text);
            case "String" -> text;
            case "Executor" -> oneOf(text, List.of(new Inline()));
            case "boolean" -> oneOf(text, List.of(true, false));
            default -> oneOf(text, type.isEnum() ? Arrays.asList(type.getEnumConstants()) : List.of());
        };
    }

    private static Object oneOf(String text, List<?> choices) {
        return choices.stream()
                .filter(choice -> choice.toString().equalsIgnoreCase(text))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(text + " is none of " + choices));
    }

    private static final class Inline implements Executor {
        @Override
        public void execute(Runnable task) {
            task.run();
        }

        @Override
        public String toString() {
            return "inline";
        }
    }
}
