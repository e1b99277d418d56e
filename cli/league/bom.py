"""The option that makes a CSV file fit for Excel."""

import click

bom_option = click.option("--bom", is_flag=True, help="Start the CSV with a byte order mark, so Excel reads accents.")


def check_bom(bom: bool, form: str) -> None:
    if bom and form != "csv":
        raise click.UsageError("--bom is for CSV; add --format csv, or leave it out.")
