from ontoembed.cli import main

main(prog_name="ontoembed")
