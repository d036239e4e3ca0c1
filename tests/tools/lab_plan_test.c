/* How tenure-lab turns --vary into commands, and text into cells. */
#include "tests/unit/unit.h"
#include "tools/lab/results_csv.h"
#include "tools/lab/string_list.h"

TEST(test_values_become_the_flags_that_they_stand_for)
{
    static const char *const cases[][2] = {
        {"Xmx=64m, 1G", "-Xmx64m -Xmx1G"},
        {"-Xmn=1.1x,2X,default", "-Xmn11m -Xmn20m"},
        {"MaxHeapSize=.25x", "-Xmx3m"},
        {"-XX:SurvivorRatio=1,8", "-XX:SurvivorRatio=1 -XX:SurvivorRatio=8"},
        {"DisableExplicitGC=true,off", "-XX:+DisableExplicitGC -XX:-DisableExplicitGC"},
        {"Dcache.maxSize=true", "-Dcache.maxSize=true"},
        {"-DmaxSize=a=b", "-DmaxSize=a=b"},
        {"flags=-Xint -Xss2m,default", "-Xint -Xss2m"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        Axis axis;
        assert_null(axis_parse(cases[i][0], &axis));
        g_autoptr(GPtrArray) flags = strings_new();
        for (char **value = axis.values; *value; value++)
            axis_add_flags(&axis, *value, 10, flags);
        g_autofree char *text = g_strjoinv(" ", (char **)flags->pdata);
        assert_string_equal(text, cases[i][1]);
        axis_clear(&axis);
    }
}

TEST(test_doubtful_axes_are_refused)
{
    static const char *const bad[] = {"Xmx",      "=1",       "Xmx=",   "Xmx=64m,,1g", "Xmx=64", "Xmx=1,5x",
                                      "Xmx=1.5g", "Xmx=64mb", "Xmx=0x", "A=1,1",       "a b=1",  "flags=Xint"};
    for (size_t i = 0; i < G_N_ELEMENTS(bad); i++) {
        Axis axis;
        g_autofree char *complaint = axis_parse(bad[i], &axis);
        assert_non_null(complaint);
        axis_clear(&axis);
    }
}

TEST(test_our_flags_come_after_the_jobs_options_and_before_its_program)
{
    static const char *const cases[][2] = {
        {"-Xmx1g -cp lib Main -Xms9g", "-Xmx1g -cp lib -Xmx64m Main -Xms9g"},
        {"-ea -jar app.jar", "-ea -Xmx64m -jar app.jar"},
        {"-p mods --module=a/a.B -v", "-p mods -Xmx64m --module=a/a.B -v"},
        {"@args Main", "-Xmx64m @args Main"},
        {"-Xms16m Main", "-Xms16m -Xmx64m Main"},
        {"-XX:InitialHeapSize=1g Main", "-XX:InitialHeapSize=1g -Xms64m -Xmx64m Main"},
        {"-Xms32m -Xmx32m Main", "-Xms32m -Xmx32m -Xms64m -Xmx64m Main"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(GStrv) arguments = g_strsplit(cases[i][0], " ", -1);
        g_autoptr(GPtrArray) command =
            job_command(&(Job){.arguments = arguments}, &(Jvm){.words = (char *[]){"java", nullptr}},
                        (const char *[]){"-Xmx64m", nullptr});
        g_autofree char *text = g_strjoinv(" ", (char **)command->pdata + 2);
        assert_string_equal(text, cases[i][1]);
    }
}

TEST(test_cells_stay_text)
{
    g_autoptr(GString) csv = g_string_new(nullptr);
    for (const char **cell = (const char *[]){"plain", "", "=1+1", " @SUM(A1)", "-Xint", "a,\"b\"\nc", "x;=1", nullptr};
         *cell; cell++)
        csv_add_text(csv, *cell);
    assert_string_equal(csv->str, "plain,,'=1+1,' @SUM(A1),'-Xint,\"a,\"\"b\"\"\nc\",\"x;=1\",");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_values_become_the_flags_that_they_stand_for),
        cmocka_unit_test(test_doubtful_axes_are_refused),
        cmocka_unit_test(test_our_flags_come_after_the_jobs_options_and_before_its_program),
        cmocka_unit_test(test_cells_stay_text),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
