name: zdiag
description: Fail a pull request that would break the repository's ZCode or Riot set-up
branding:
  icon: activity
  color: blue

inputs:
  directory:
    description: The folder to check, with everything below it
    default: .
  fail-on:
    description: error, warning, info or never. Empty leaves it to zdiag.toml
    default: warning
  format:
    description: github, sarif, json, markdown or text
    default: github
  output-file:
    description: Write the report to this file instead of the log
    default: ""
  baseline:
    description: An earlier JSON report, whose findings are left out. Empty leaves it to zdiag.toml
    default: ""
  host:
    description: zcode, riot or all. Empty means each that has files in the repository
    default: ""
  zcode-version:
    description: The ZCode release whose rules apply, such as "3.16.2". Empty leaves it to zdiag.toml
    default: ""
  riot-version:
    description: The Riot release whose rules apply, such as "0.1.16". Empty leaves it to zdiag.toml
    default: ""
  os:
    description: The systems that the set-up must work on, such as "linux, windows"
    default: ""
  lang:
    description: en or zh
    default: en

runs:
  using: composite
  steps:
    - name: Download the release
      id: release
      shell: bash
      env:
        ACTION_REPOSITORY: ${{ github.action_repository }}
      run: bash "$GITHUB_ACTION_PATH/scripts/action-install.sh"

    - name: Identify the source
      if: steps.release.outputs.installed != 'true'
      id: source
      shell: bash
      working-directory: ${{ github.action_path }}
      run: |
        hash=$(find Cargo.toml Cargo.lock src -type f | LC_ALL=C sort | xargs cat | git hash-object --stdin)
        echo "hash=$hash" >> "$GITHUB_OUTPUT"

    - name: Restore an earlier build
      if: steps.release.outputs.installed != 'true'
      id: cache
      uses: actions/cache/restore@v5
      with:
        path: ${{ runner.temp }}/zdiag
        key: zdiag-${{ runner.os }}-${{ runner.arch }}-${{ steps.source.outputs.hash }}

    - name: Build zdiag
      if: steps.release.outputs.installed != 'true' && steps.cache.outputs.cache-hit != 'true'
      shell: bash
      # Away from the checkout, whose rust-toolchain.toml and .cargo/ are not meant for zdiag.
      working-directory: ${{ github.action_path }}
      run: cargo install --locked --path . --root "$RUNNER_TEMP/zdiag"

    # Saved now, since a job that zdiag fails would not save it afterwards.
    - name: Keep the build
      if: steps.release.outputs.installed != 'true' && steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v5
      with:
        path: ${{ runner.temp }}/zdiag
        key: ${{ steps.cache.outputs.cache-primary-key }}

    - name: Run zdiag
      shell: bash
      env:
        INPUT_DIRECTORY: ${{ inputs.directory }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_FORMAT: ${{ inputs.format }}
        INPUT_OUTPUT_FILE: ${{ inputs.output-file }}
        INPUT_BASELINE: ${{ inputs.baseline }}
        INPUT_HOST: ${{ inputs.host }}
        INPUT_ZCODE_VERSION: ${{ inputs.zcode-version }}
        INPUT_RIOT_VERSION: ${{ inputs.riot-version }}
        INPUT_OS: ${{ inputs.os }}
        INPUT_LANG: ${{ inputs.lang }}
      run: |
        log=$(mktemp)
        if [[ -n $INPUT_OUTPUT_FILE ]]; then
          exec 3> "$INPUT_OUTPUT_FILE"
        elif [[ $INPUT_FORMAT == github ]]; then
          exec 3>&1
        else
          exec 3>> "$log"
        fi
        os=$(tr -s ', \t\r\n' , <<< "$INPUT_OS" | sed 's/^,//; s/,$//')
        zdiag=("$RUNNER_TEMP/zdiag/bin/zdiag" --scope workspace -C "${INPUT_DIRECTORY:-.}" \
          ${INPUT_FAIL_ON:+"--fail-on=$INPUT_FAIL_ON"} \
          ${INPUT_BASELINE:+"--baseline=$INPUT_BASELINE"} \
          ${INPUT_HOST:+"--host=$INPUT_HOST"} \
          ${INPUT_ZCODE_VERSION:+"--zcode-version=$INPUT_ZCODE_VERSION"} \
          ${INPUT_RIOT_VERSION:+"--riot-version=$INPUT_RIOT_VERSION"} \
          ${os:+"--os=$os"} \
          ${INPUT_LANG:+"--lang=$INPUT_LANG"})
        status=0
        "${zdiag[@]}" ${INPUT_FORMAT:+"--format=$INPUT_FORMAT"} >&3 2>> "$log" || status=$?
        # The job summary is the Markdown report less each host's table of entries. GitHub drops one over 1 MiB.
        if [[ $status -le 1 && -n ${GITHUB_STEP_SUMMARY:-} ]]; then
          "${zdiag[@]}" --format=markdown --fail-on=never | LC_ALL=C awk -v RS= -v ORS='\n\n' '
            { is_entries = last ~ /^## /; last = $0 }
            !is_entries && (size += length($0)) < 900000
            END { if (size >= 900000) print "…\n\n" last }' >> "$GITHUB_STEP_SUMMARY"
        fi
        # Reports and errors quote the repository's names, which the runner must not obey.
        if [[ -s $log ]]; then
          token=$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')
          echo "::stop-commands::$token"
          cat "$log"
          echo "::$token::"
        fi
        rm -f "$log"
        exit "$status"
