// No Finding
// column: No Finding
// definition: None of CheXpert's twelve pathologies is present or uncertain, and the film is not called abnormal or nondiagnostic; devices do not count.
// normal: yes
MATCH (r:Report)
WHERE NOT EXISTS {
  MATCH (r)-[:STATES]->(found:Finding)-[:INSTANCE_OF]->(:Disorder)-[:IS_A*0..]->(d:Disorder)
  WHERE found.certainty <> 'absent' AND d.id IN [
    'widened_mediastinum', 'cardiomegaly', 'lung_lesion', 'lung_opacity', 'interstitial_disease', 'lung_scarring',
    'pulmonary_edema', 'vascular_congestion', 'heart_failure', 'lung_infection', 'atelectasis', 'pneumothorax',
    'pleural_effusion', 'pleural_thickening', 'pleural_scarring', 'pleural_adhesion', 'pleural_calcification',
    'pleural_mass', 'fracture', 'mediastinal_mass', 'coarse_markings', 'nondiagnostic', 'abnormal_study'
  ]
}
OPTIONAL MATCH (r)-[:STATES]->(f:Finding {certainty: 'absent'})
RETURN r.id AS report, 1 AS value, f.id AS finding
