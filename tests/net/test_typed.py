"""Codes and addresses as people type and paste them."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from p2p.net.addresses import Address, Bind, parse_address, parse_bind
from p2p.net.code import Code, new_code, parse_code
from p2p.net.errors import WrongCode
from protocol.errors import BadSetting, UndercupError


@pytest.mark.parametrize(
    "text",
    [
        "7-amber-otter-lamp",
        "7 AMBER Otter lamp",
        "  7 - amber,  otter_lamp.\r\n",
        "\ufeff“007–amber—otter\u00a0lamp”",
        "７ａｍｂｅｒ\totter\u200b lamp",
    ],
)
def test_a_code_is_read_in_any_case_and_spacing(text):
    assert parse_code(text) == Code(7, ("amber", "otter", "lamp"))


@pytest.mark.parametrize("text", ["", "7", "amber-otter-lamp", "9" * 5000 + "-amber-otter-lamp"])
def test_what_is_no_code_gets_an_example(text):
    with pytest.raises(BadSetting, match="such as 7-amber-otter-lamp"):
        parse_code(text)


@pytest.mark.parametrize(
    ("text", "hint"),
    [("7-amber-oter-lamp", "did you mean 'otter'"), ("7-amber-otter", "this has 2")],
)
def test_a_misheard_code_gets_a_hint_and_is_not_guessed_at(text, hint):
    with pytest.raises(WrongCode, match=hint):
        parse_code(text)


def test_new_codes_differ_and_read_back():
    codes = [new_code() for _ in range(50)]
    assert len(set(codes)) > 45
    assert [parse_code(str(code)) for code in codes] == codes


@pytest.mark.parametrize(
    "text", ["10.0.0.5:4000", " 10.0.0.5 : 4000.\r\n", "tcp://10.0.0.5:4000/", "１０.0.0.5：4000"]
)
def test_an_address_is_read_as_pasted(text):
    assert parse_address(text) == Address("10.0.0.5", 4000)


@pytest.mark.parametrize(
    "text",
    [
        *("", "10.0.0.5", "10.0.0.5:0", "10.0.0.5:65536", "10.0.0.5:x", "10.0.0:4000", ":4000"),
        *("10.0.0.256:1", "010.0.0.5:1", "[::1]:4000", "0.0.0.0:1", "224.0.0.1:1", "a b:1"),
    ],
)
def test_a_bad_address_names_the_option(text):
    with pytest.raises(BadSetting, match="--at"):
        parse_address(text)


@pytest.mark.parametrize(
    ("text", "bind"),
    [
        (None, Bind()),
        (":4000", Bind(port=4000)),
        ("LocalHost", Bind("127.0.0.1")),
        ("10.0.0.5:4000", Bind("10.0.0.5", 4000)),
    ],
)
def test_bind_takes_an_address_a_port_or_both(text, bind):
    assert parse_bind(text) == bind == parse_bind(str(bind))


@pytest.mark.parametrize("text", ["eth0", "4000", "::", "10.0.0.5:-1"])
def test_a_bad_bind_names_the_option(text):
    with pytest.raises(BadSetting, match="--bind"):
        parse_bind(text)


@settings(derandomize=True, deadline=None, database=None, max_examples=200)
@given(st.text() | st.text("0123456789.:- ab²\x1b"))
def test_any_text_is_read_or_refused_in_a_printable_sentence(text):
    for parse in (parse_code, parse_address, parse_bind):
        try:
            value = parse(text)
        except UndercupError as error:
            assert str(error).isprintable()
        else:
            assert parse(str(value)) == value
