# Gathers a report from every host into one folder on the controller:
#   ansible-playbook -i INVENTORY gather-reports.yml -e reports=/srv/nights/$(date +%F)
# With a folder for each night, `clreport fleet /srv/nights --since 1d` says what broke.
# The hosts need clreport. To join the reports with Ansible's or osquery's facts by machine_id,
# add -e options=--machine-id, and keep the folder private.
- name: Gather OpenCL reports
  hosts: all
  gather_facts: false
  vars:
    reports: "{{ playbook_dir }}/reports"
    options: ""
  tasks:
    - name: Collect
      ansible.builtin.command: clreport {{ options }}
      register: report
      changed_when: false
      failed_when: report.rc not in [0, 3] # 3 is a report that names a broken driver

    - name: Make the folder
      ansible.builtin.file:
        path: "{{ reports }}"
        state: directory
        mode: "0755"
      delegate_to: localhost
      run_once: true

    - name: Keep the report
      ansible.builtin.copy:
        content: "{{ report.stdout }}\n"
        dest: "{{ reports }}/{{ inventory_hostname }}.json"
        mode: "0644"
      delegate_to: localhost
