package spool.net;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PrincipalRulesTest {
    private static final String RULES =
            "RULE:^CN=(.*?),OU=Services.*$/$1/, RULE:^CN=(.*?),OU=(.*?)$/$1@$2/L,RULE:^UID=(.*)\\/x$/$1/U";

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        CN=Billing,OU=Services,O=Shop | User:Billing
        CN=Alice,OU=People            | User:alice@people
        UID=bob/x                     | User:BOB
        O=Shop$1                      | User:O=Shop$1
        """)
    void firstRuleThatMatchesNamesTheUser(String subject, String principal) throws AuthenticationException {
        assertThat(new PrincipalRules(RULES + ",DEFAULT").apply(subject)).hasToString(principal);
    }

    @Test
    void subjectThatNoRuleMatchesIsRefused() {
        assertThatThrownBy(() -> new PrincipalRules(RULES).apply("O=Shop")).isInstanceOf(AuthenticationException.class);
    }

    @ParameterizedTest
    @ValueSource(strings = {"RULE:a/b", "RULE:(/b/", "RULE:(a)/$2/", "default"})
    void badRuleIsFoundAtTheStart(String rules) {
        assertThatThrownBy(() -> new PrincipalRules(rules)).isInstanceOf(IllegalArgumentException.class);
    }
}
